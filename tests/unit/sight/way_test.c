#include "unit/sight/plain_ways.h"

/* Whether a closed segment touches a closed box, by separating axes. Exact on halves of a cell. */
static bool touches(struct point a, struct point b, struct point low, struct point high)
{
    if (fmaxf(a.x, b.x) < low.x || fminf(a.x, b.x) > high.x || fmaxf(a.z, b.z) < low.z ||
        fminf(a.z, b.z) > high.z) {
        return false;
    }
    int sides = 0;
    for (int corner = 0; corner < 4; corner++) {
        const double side = ((double)b.x - a.x) * ((double)(corner / 2 ? low : high).z - a.z) -
                            ((double)b.z - a.z) * ((double)(corner % 2 ? low : high).x - a.x);
        sides += (side > 0) - (side < 0);
    }
    return abs(sides) < 4;
}

/* In cells. */
static bool is_clear(const struct walls *walls, struct point a, struct point b)
{
    for (uint32_t z = (uint32_t)fminf(a.z, b.z); (float)z <= fmaxf(a.z, b.z); z++) {
        for (uint32_t x = (uint32_t)fminf(a.x, b.x); (float)x <= fmaxf(a.x, b.x); x++) {
            const struct point low = {(float)x, (float)z};
            const struct point highs[WALL_KINDS] = {
                {low.x + 1, low.z + 1}, {low.x, low.z + 1}, {low.x + 1, low.z}};
            for (enum wall_kind kind = 0; kind < WALL_KINDS; kind++) {
                if (walls_have(walls, kind, (struct cell){x, z}) &&
                    touches(a, b, low, highs[kind])) {
                    return false;
                }
            }
        }
    }
    return true;
}

static struct point centre_of(struct cell cell)
{
    return (struct point){(float)cell.x + 0.5F, (float)cell.z + 0.5F};
}

static double distance(struct point a, struct point b)
{
    return hypot((double)a.x - b.x, (double)a.z - b.z);
}

START_TEST(a_way_is_straight_when_it_touches_no_piece)
{
    struct random random = {1};
    const struct geometry geometry = geometry_of(0, 0, 11, 9, 1);
    size_t verdicts[2][2] = {0};
    for (int round = 0; round < 300; round++) {
        struct walls *walls = strewn_walls(&random, &geometry, 10);
        for (int i = 0; i < 300; i++) {
            const struct cell a = any_cell(&random, walls);
            const struct cell b = any_cell(&random, walls);
            verdicts[way_is_straight(walls, a, b)][is_clear(walls, centre_of(a), centre_of(b))]++;
        }
        walls_destroy(walls);
    }
    ck_assert_uint_eq(verdicts[0][1] + verdicts[1][0], 0);
    ck_assert(verdicts[0][0] > 10000 && verdicts[1][1] > 10000);
}
END_TEST

START_TEST(a_flood_reaches_what_side_steps_do)
{
    struct random random = {2};
    const struct geometry geometry = geometry_of(0, 0, 192, 24, 1);
    struct cell_set reached = {0};
    for (int round = 0; round < 300; round++) {
        struct walls *walls = strewn_walls(&random, &geometry, round % 2 ? 35 : 2);
        const struct cell from = any_cell(&random, walls);
        struct cell_rect rect = {from.x, from.z, 1, 1};
        for (int i = 0; i < 3; i++) {
            const struct cell more = any_cell(&random, walls);
            rect = cell_rect_union(rect, (struct cell_rect){more.x, more.z, 1, 1});
        }
        rect = round % 3 == 0 ? geometry_rect(&geometry) : rect;
        ck_assert_int_eq(cell_set_reset(&reached, rect), FOG_OK);
        ck_assert_int_eq(way_flood(&reached, walls, from), FOG_OK);
        int *steps = count_steps(walls, rect, from);
        size_t wrong = 0;
        uint64_t count = 0;
        for (uint32_t i = 0; i < 192 * 24; i++) {
            wrong += cell_set_has(&reached, (struct cell){i % 192, i / 192}) != (steps[i] >= 0);
            count += steps[i] >= 0;
        }
        ck_assert_uint_eq(wrong, 0);
        ck_assert_uint_eq(cell_set_count(&reached), count);
        free(steps);
        walls_destroy(walls);
    }
    cell_set_free(&reached);
}
END_TEST

START_TEST(the_largest_scene_can_be_flooded)
{
    const struct geometry geometry = geometry_of(0, 0, 16384, 16384, 1);
    struct walls *walls = walls_create(&geometry);
    put_barrier(walls, &geometry, (struct barrier){BARRIER_LINE, 0, 16000, 16384, 16000});
    struct cell_set reached = {0};
    ck_assert_int_eq(cell_set_reset(&reached, geometry_rect(&geometry)), FOG_OK);
    ck_assert_int_eq(way_flood(&reached, walls, (struct cell){5, 5}), FOG_OK);
    ck_assert_uint_eq(cell_set_count(&reached), UINT64_C(16384) * 16000);
    ck_assert_int_eq(way_flood(&reached, NULL, (struct cell){5, 16005}), FOG_OK);
    ck_assert_uint_eq(cell_set_count(&reached), LIMIT_WALLED_CELLS);
    cell_set_free(&reached);
    walls_destroy(walls);
}
END_TEST

START_TEST(a_measure_is_finite_just_where_there_is_a_way_and_grows_with_it)
{
    struct random random = {3};
    const struct geometry geometry = geometry_of(0, 0, 30, 30, 1);
    for (int round = 0; round < 100; round++) {
        struct walls *walls = strewn_walls(&random, &geometry, 40);
        const struct cell from = any_cell(&random, walls);
        int *steps = count_steps(walls, geometry_rect(&geometry), from);
        for (int i = 0; i < 30 && !walls_have(walls, WALL_SOLID, from); i++) {
            const struct cell to = any_cell(&random, walls);
            const struct point a = centre_of(from);
            const struct point b = centre_of(to);
            const int count = steps[to.x + to.z * 30];
            uint64_t work = 0;
            const double length = way_measure(&geometry, walls, a, b, 1e9, &work);
            ck_assert(isinf(length) == (count < 0));
            if (count > 0) {
                /* Each corner on the way may take three steps to round. */
                ck_assert(length > distance(a, b) - 1e-9 && length <= count);
                ck_assert_double_gt(length, count / 3.25 - 2.3);
                ck_assert(way_measure(&geometry, walls, a, b, length + 1e-6, &work) == length);
                ck_assert(isinf(way_measure(&geometry, walls, a, b, length - 1e-6, &work)));
            }
        }
        free(steps);
        walls_destroy(walls);
    }
}
END_TEST

/* Half of them are a hair from a corner, where the shortest ways turn. */
static struct point point_near(struct random *random, struct point at)
{
    struct point to = at;
    to.x += random_between(random, -3, 3);
    to.z += random_between(random, -3, 3);
    if (random_below(random, 2) == 0) {
        to.x = roundf(to.x) + random_between(random, -0.01F, 0.01F);
        to.z = roundf(to.z) + random_between(random, -0.01F, 0.01F);
    }
    return (struct point){fminf(fmaxf(to.x, 0.1F), 29.9F), fminf(fmaxf(to.z, 0.1F), 29.9F)};
}

START_TEST(no_honest_path_is_overcharged_however_taut)
{
    enum {
        POINTS = 120
    };
    struct random random = {4};
    const struct geometry geometry = geometry_of(0, 0, 30, 30, 1);
    size_t detours = 0;
    for (int round = 0; round < 150; round++) {
        struct walls *walls = strewn_walls(&random, &geometry, 35);
        struct point path[POINTS] = {centre_of(any_cell(&random, walls))};
        double shortest[POINTS] = {0};
        for (size_t count = 1, tries = 0; count < POINTS && tries < 5000; tries++) {
            const struct point to = path[count] = point_near(&random, path[count - 1]);
            if (!is_clear(walls, path[count - 1], to)) {
                continue;
            }
            double *least = &shortest[count];
            *least = INFINITY;
            for (size_t i = 0; i < count; i++) {
                const double length = shortest[i] + distance(path[i], to);
                *least = length < *least && is_clear(walls, path[i], to) ? length : *least;
            }
            uint64_t work = 0;
            const double charged = way_measure(&geometry, walls, path[0], to, *least + 1e-9, &work);
            ck_assert_double_le(charged, *least + 1e-9);
            detours += charged > distance(path[0], to) + 1e-9;
            count++;
        }
        walls_destroy(walls);
    }
    ck_assert_uint_gt(detours, 200);
}
END_TEST

START_TEST(crossing_a_wall_costs_the_way_round_and_a_search_is_bounded)
{
    const struct geometry geometry = geometry_of(-1000, -1000, 2000, 2000, 2);
    struct walls *walls = walls_create(&geometry);
    put_barrier(walls, &geometry, (struct barrier){BARRIER_LINE, 0, -1000, 0, 40});
    uint64_t work = 0;
    const struct point west = {-1, 1};
    ck_assert_double_eq(way_measure(&geometry, walls, west, (struct point){-4, 5}, 9, &work), 5);
    ck_assert_uint_le(work, 4);
    const double round = way_measure(&geometry, walls, west, (struct point){1, 1}, 100, &work);
    ck_assert(round > 67 && round < 78);
    ck_assert(isinf(way_measure(&geometry, walls, west, (struct point){1, 1}, 60, &work)));
    work = 0;
    ck_assert(isinf(way_measure(&geometry, walls, (struct point){-1, -600}, (struct point){1, -600},
                                INFINITY, &work)));
    ck_assert_uint_eq(work, WAY_MOST_CELLS + 1);
    ck_assert_double_eq(way_measure(&geometry, NULL, west, (struct point){1, 1}, 2, &work), 2);
    walls_destroy(walls);
}
END_TEST

START_TEST(one_may_lean_into_a_wall_or_leave_it_but_not_pass_a_thin_one)
{
    const struct geometry geometry = geometry_of(0, 0, 10, 10, 1);
    struct walls *walls = walls_create(&geometry);
    put_barrier(walls, &geometry, (struct barrier){BARRIER_BLOCK, 3, 0, 6, 10});
    put_barrier(walls, &geometry, (struct barrier){BARRIER_BLOCK, 0, 8, 3, 10});
    put_barrier(walls, &geometry, (struct barrier){BARRIER_LINE, 6, 0, 6, 10});
    const struct {
        struct point point;
        struct cell cell;
    } cases[] = {
        {{3.3F, 4.5F}, {2, 4}}, {{3.4F, 4.5F}, {3, 4}}, {{5.9F, 4.1F}, {5, 4}},
        {{3.2F, 8.2F}, {2, 7}}, {{3.3F, 8.3F}, {3, 8}}, {{3e38F, -3e38F}, {9, 0}},
        {{4.5F, -1}, {4, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct cell cell = way_find_cell(&geometry, walls, cases[i].point);
        ck_assert(memcmp(&cell, &cases[i].cell, sizeof cell) == 0);
    }
    uint64_t work = 0;
    const struct point buried = {4.5F, 4.5F};
    const struct point west = {1.5F, 4.5F};
    ck_assert_double_eq(way_measure(&geometry, walls, buried, west, 9, &work), 3);
    ck_assert(isinf(way_measure(&geometry, walls, buried, buried, 9, &work)));
    ck_assert(isinf(way_measure(&geometry, walls, west, buried, 9, &work)));
    ck_assert(isinf(way_measure(&geometry, walls, buried, (struct point){7, 4.5F}, 9, &work)));
    walls_destroy(walls);
}
END_TEST

TEST_MAIN(a_way_is_straight_when_it_touches_no_piece, a_flood_reaches_what_side_steps_do,
          the_largest_scene_can_be_flooded,
          a_measure_is_finite_just_where_there_is_a_way_and_grows_with_it,
          no_honest_path_is_overcharged_however_taut,
          crossing_a_wall_costs_the_way_round_and_a_search_is_bounded,
          one_may_lean_into_a_wall_or_leave_it_but_not_pass_a_thin_one)
