#include "unit/sight/plain_ways.h"

enum {
    SIDE = 20,
    MOST_POINTS = 7,
};

/* Even-odd, with the centre nudged as the header says. Exact for points on halves of a cell. */
static bool encloses(const struct point *points, size_t count, double x, double z)
{
    bool is_inside = false;
    for (size_t i = 0; i < count; i++) {
        const struct point a = points[i];
        const struct point b = points[(i + 1) % count];
        if ((a.z <= z) != (b.z <= z)) {
            const double side = ((double)b.x - a.x) * (z - a.z) - ((double)b.z - a.z) * (x - a.x);
            is_inside ^= b.z > a.z ? side > 0 : side < 0;
        }
    }
    return is_inside;
}

/* In cells: on a centre or a grid line, anywhere, or far off. */
static float any_place(struct random *random, bool is_round)
{
    if (is_round) {
        return (float)random_below(random, 2 * SIDE + 12) / 2 - 3;
    }
    const float spread = random_below(random, 8) == 0 ? 1e6F : 3;
    return random_between(random, -spread, SIDE + spread);
}

static void check_polygon(struct random *random, const struct geometry *geometry, bool is_round)
{
    struct point points[MOST_POINTS];
    const size_t count = 3 + random_below(random, MOST_POINTS - 2);
    for (size_t i = 0; i < count; i++) {
        points[i].x = geometry->min_x + any_place(random, is_round) * geometry->cell_size;
        points[i].z = geometry->min_z + any_place(random, is_round) * geometry->cell_size;
    }
    struct walls *walls = walls_create(geometry);
    bool is_odd[SIDE][SIDE][WALL_KINDS] = {0};
    for (size_t i = 0; i < count; i++) {
        const struct point to = points[(i + 1) % count];
        const struct barrier line = {BARRIER_LINE, points[i].x, points[i].z, to.x, to.z};
        struct wall_pieces pieces = {0};
        put_barrier(walls, geometry, line);
        ck_assert_int_eq(barrier_list(&line, geometry, &pieces), FOG_OK);
        for (size_t k = 0; k < pieces.count; k++) {
            is_odd[pieces.items[k].cell.z][pieces.items[k].cell.x][pieces.items[k].kind] ^= true;
        }
        free(pieces.items);
    }
    const struct cell from = any_cell(random, walls);
    int *steps = count_steps(walls, geometry_rect(geometry), from);
    bool is_inside[SIDE][SIDE];
    size_t misplaced = 0;
    size_t reached[2] = {0};
    for (uint32_t z = 0; z < SIDE; z++) {
        for (uint32_t x = 0; x < SIDE; x++) {
            const bool is_in = is_inside[z][x] =
                encloses(points, count, geometry->min_x + (x + 0.5) * geometry->cell_size,
                         geometry->min_z + (z + 0.5) * geometry->cell_size);
            misplaced += is_odd[z][x][WALL_LOW_X] != (x > 0 && is_in != is_inside[z][x - 1]);
            misplaced += is_odd[z][x][WALL_LOW_Z] != (z > 0 && is_in != is_inside[z - 1][x]);
            reached[is_in] += steps[x + z * SIDE] >= 0;
        }
    }
    ck_assert_uint_eq(misplaced, 0);
    ck_assert_uint_eq(reached[!is_inside[from.z][from.x]], 0);
    free(steps);
    walls_destroy(walls);
}

START_TEST(a_closed_line_is_watertight_and_parts_just_the_centres_on_either_side)
{
    struct random random = {1};
    const struct geometry round = geometry_of(-6, 100, 4 * SIDE, 4 * SIDE, 4);
    const struct geometry odd = geometry_of(-17.3F, 2.9F, 0.7F * 19.5F, 0.7F * 19.5F, 0.7F);
    for (int i = 0; i < 2000; i++) {
        check_polygon(&random, &round, true);
        check_polygon(&random, &odd, false);
    }
}
END_TEST

START_TEST(far_off_ends_do_not_move_a_line)
{
    const struct geometry geometry = geometry_of(0, 0, SIDE, SIDE, 1);
    struct wall_pieces near = {0};
    struct wall_pieces far = {0};
    const struct barrier lines[] = {{BARRIER_LINE, -40, -20, 80, 40},
                                    {BARRIER_LINE, 2e38F, 1e38F, -2e38F, -1e38F}};
    ck_assert_int_eq(barrier_list(&lines[0], &geometry, &near), FOG_OK);
    ck_assert_int_eq(barrier_list(&lines[1], &geometry, &far), FOG_OK);
    ck_assert_uint_eq(near.count, 29);
    ck_assert_uint_eq(far.count, near.count);
    ck_assert_mem_eq(far.items, near.items, near.count * sizeof *near.items);
    free(near.items);
    free(far.items);
}
END_TEST

/* Also checks that the bounds hold every change. */
static size_t count_changes(const struct walls *fork, struct cell_rect bounds, enum wall_kind kind)
{
    size_t count = 0;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        const struct cell cell = {i % SIDE, i / SIDE};
        if (walls_have(fork, kind, cell) != walls_have(fork->base, kind, cell)) {
            ck_assert(cell.x - bounds.x < bounds.width && cell.z - bounds.z < bounds.depth);
            count++;
        }
    }
    return count;
}

START_TEST(a_breach_takes_solid_cells_and_the_thin_walls_in_it_within_the_clip)
{
    const struct geometry geometry = geometry_of(0, 0, SIDE, SIDE, 1);
    struct walls *base = walls_create(&geometry);
    put_barrier(base, &geometry, (struct barrier){BARRIER_BLOCK, 0, 0, SIDE, SIDE});
    for (int at = 0; at < SIDE; at++) {
        put_barrier(base, &geometry, (struct barrier){BARRIER_LINE, (float)at, 0, (float)at, SIDE});
        put_barrier(base, &geometry, (struct barrier){BARRIER_LINE, 0, (float)at, SIDE, (float)at});
    }
    struct walls *fork = walls_fork(base);
    const struct barrier block = {BARRIER_BLOCK, 7, 4.5F, 4, 6.5F};
    const struct cell_rect clip = {5, 5, 1, 1};
    ck_assert_int_eq(barrier_apply(&block, &geometry, true, clip, fork), FOG_OK);
    for (enum wall_kind kind = 0; kind < WALL_KINDS; kind++) {
        ck_assert_uint_eq(count_changes(fork, clip, kind), 1);
    }
    const struct cell_rect bounds = barrier_bounds(&block, &geometry);
    ck_assert_int_eq(barrier_apply(&block, &geometry, true, geometry_rect(&geometry), fork),
                     FOG_OK);
    ck_assert_uint_eq(count_changes(fork, bounds, WALL_SOLID), 6);
    ck_assert_uint_eq(count_changes(fork, bounds, WALL_LOW_X), 8);
    ck_assert_uint_eq(count_changes(fork, bounds, WALL_LOW_Z), 6);
    walls_destroy(fork);
    walls_destroy(base);
}
END_TEST

START_TEST(a_wall_that_would_do_nothing_or_too_much_is_refused)
{
    const struct geometry geometry = geometry_of(0, 0, SIDE, SIDE, 1);
    const struct {
        struct barrier barrier;
        enum fog_status status;
        const char *message;
    } cases[] = {
        {{BARRIER_LINE, 1, NAN, 5, 5}, FOG_INVALID, "finite"},
        {{BARRIER_BLOCK, 1, 1, INFINITY, 5}, FOG_INVALID, "finite"},
        {{BARRIER_LINE, 1, 1, 514, 5}, FOG_OVER_LIMIT, "(1, 1) to (514, 5) spans 513 cells"},
        {{BARRIER_LINE, 0.6F, 1, 1.4F, 1}, FOG_INVALID, "between no two"},
        {{BARRIER_LINE, -5, 0, -5, 9}, FOG_INVALID, "from (0, 0) to (20, 20)"},
        {{BARRIER_BLOCK, 0.6F, 0, 1.4F, 9}, FOG_INVALID, "no cell's centre"},
    };
    struct fog_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ASSERT_FAILS(barrier_check(&cases[i].barrier, &geometry, &error), cases[i].status,
                     cases[i].message);
    }
    ASSERT_OK(barrier_check(&(struct barrier){BARRIER_LINE, 1, 1, 513, 5}, &geometry, &error));
}
END_TEST

TEST_MAIN(a_closed_line_is_watertight_and_parts_just_the_centres_on_either_side,
          far_off_ends_do_not_move_a_line,
          a_breach_takes_solid_cells_and_the_thin_walls_in_it_within_the_clip,
          a_wall_that_would_do_nothing_or_too_much_is_refused)
