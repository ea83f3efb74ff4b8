#include "sight/layout.h"
#include "unit/sight/plain_ways.h"

enum {
    WIDTH = 128,
    DEPTH = 5,
};

static struct cell_rect any_rect(struct random *random, const struct walls *walls)
{
    const struct cell corner = any_cell(random, walls);
    const uint32_t width = 1 + random_below(random, WIDTH - corner.x);
    return (struct cell_rect){corner.x, corner.z, width,
                              1 + random_below(random, DEPTH - corner.z)};
}

START_TEST(a_fork_follows_a_plain_array_and_owns_only_rows_that_differ)
{
    struct random random = {1};
    const struct geometry geometry = geometry_of(0, 0, WIDTH, DEPTH, 1);
    struct walls *base = strewn_walls(&random, &geometry, 2);
    struct walls *fork = walls_fork(base);
    bool differs[DEPTH][WALL_KINDS][WIDTH] = {0};
    for (int round = 0; round < 2000; round++) {
        const struct cell_rect rect =
            round % 8 == 0 ? geometry_rect(&geometry) : any_rect(&random, base);
        const struct wall_piece first = {{rect.x, rect.z}, random_below(&random, WALL_KINDS)};
        const bool is_there = random_below(&random, 2);
        if (round % 2 == 0) {
            walls_revert(fork, rect);
        } else {
            ck_assert_int_eq(walls_set_run(fork, first, rect.width, is_there), FOG_OK);
        }
        bool row_differs[DEPTH] = {0};
        bool has_any = false;
        size_t wrong = 0;
        for (uint32_t i = 0; i < DEPTH * WALL_KINDS * WIDTH; i++) {
            const struct cell cell = {i % WIDTH, i / WIDTH % DEPTH};
            const enum wall_kind kind = i / WIDTH / DEPTH;
            const bool is_in = cell.x - rect.x < rect.width && cell.z - rect.z < rect.depth;
            bool *changed = &differs[cell.z][kind][cell.x];
            if (is_in && (round % 2 == 0 || (cell.z == rect.z && kind == first.kind))) {
                *changed = round % 2 == 1 && is_there != walls_have(base, kind, cell);
            }
            wrong += walls_have(fork, kind, cell) != (walls_have(base, kind, cell) != *changed);
            row_differs[cell.z] |= *changed;
            has_any |= is_in && walls_have(fork, kind, cell);
        }
        for (uint32_t z = 0; z < DEPTH; z++) {
            wrong += (fork->rows[z] != base->rows[z]) != row_differs[z];
        }
        ck_assert_uint_eq(wrong, 0);
        ck_assert(walls_are_within(fork, rect) == has_any);
    }
    walls_destroy(fork);
    walls_destroy(base);
}
END_TEST

START_TEST(rows_with_no_piece_are_shared)
{
    const struct geometry geometry = geometry_of(0, 0, WIDTH, DEPTH, 1);
    struct walls *walls = walls_create(&geometry);
    const struct wall_piece piece = {{127, 2}, WALL_LOW_Z};
    ck_assert(!walls->has_thin);
    ck_assert_int_eq(walls_set(walls, piece, true), FOG_OK);
    ck_assert(walls->has_thin && walls->rows[2] != walls->rows[0]);
    ck_assert_ptr_eq(walls->rows[1], walls->rows[0]);
    ck_assert_int_eq(walls_set(walls, piece, false), FOG_OK);
    ck_assert_ptr_eq(walls->rows[2], walls->rows[0]);
    walls_destroy(walls);
}
END_TEST

static enum fog_status add_door(struct layout *layout, const struct geometry *geometry,
                                struct door door, struct fog_error *error)
{
    const struct barrier line = {BARRIER_LINE, door.x, 1, door.x, 3};
    ck_assert_int_eq(barrier_list(&line, geometry, &door.pieces), FOG_OK);
    return layout_add_door(layout, &door, error);
}

START_TEST(doors_start_as_they_are_given_and_are_found_by_id)
{
    struct fog_error error;
    const struct geometry geometry = geometry_of(0, 0, WIDTH, DEPTH, 1);
    struct layout *layout = layout_create();
    layout->walls[0] = walls_create(&geometry);
    put_barrier(layout->walls[0], &geometry, (struct barrier){BARRIER_LINE, 9, 0, 9, DEPTH});
    ASSERT_OK(add_door(layout, &geometry, (struct door){"cellar", .x = 4}, &error));
    ASSERT_OK(add_door(layout, &geometry, (struct door){"gate", .starts_open = true, 9}, &error));
    ASSERT_FAILS(add_door(layout, &geometry, (struct door){"gate", .x = 20}, &error), FOG_CONFLICT,
                 "\"gate\"");
    ck_assert(walls_have(layout->walls[0], WALL_LOW_X, (struct cell){4, 2}));
    ck_assert(!walls_have(layout->walls[0], WALL_LOW_X, (struct cell){9, 2}));
    ck_assert(!walls_have(layout->walls[0], WALL_LOW_X, (struct cell){20, 2}));

    layout_release(layout_hold(layout));
    const struct cell_rect bounds = {9, 1, 1, 2};
    ck_assert(memcmp(&layout_find_door(layout, "gate", &error)->bounds, &bounds, sizeof bounds) ==
              0);
    ck_assert_ptr_null(layout_find_door(layout, "celar", &error));
    ASSERT_CONTAINS(error.message, "did you mean \"cellar\"?");
    ck_assert_ptr_null(layout_find_door(NULL, "gate", &error));
    ASSERT_CONTAINS(error.message, "no doors");
    layout_release(layout);
}
END_TEST

TEST_MAIN(a_fork_follows_a_plain_array_and_owns_only_rows_that_differ,
          rows_with_no_piece_are_shared, doors_start_as_they_are_given_and_are_found_by_id)
