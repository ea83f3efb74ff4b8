#include "grid/tiles.h"
#include "unit/grid/model.h"

static struct cell_rect send(const struct grid *from, uint64_t since, struct grid *to,
                             const struct geometry *geometry)
{
    struct fog_error error = {0};
    struct tiles tiles = {0};
    struct cell_rect changed = {0};
    ASSERT_OK(tiles_copy(&tiles, from, since));
    ASSERT_OK(tiles_check(&tiles, geometry, &error));
    ASSERT_OK(tiles_merge(&tiles, to, since, &changed));
    tiles_free(&tiles);
    return changed;
}

static size_t count_tiles(const struct grid *grid, uint64_t since)
{
    struct tiles tiles = {0};
    ck_assert_int_eq(tiles_copy(&tiles, grid, since), FOG_OK);
    size_t count = tiles.numbers.count;
    for (size_t i = 1; i < tiles.clear_runs.count; i += 2) {
        count += tiles.clear_runs.items[i];
    }
    tiles_free(&tiles);
    return count;
}

static size_t count_differing_tiles(const struct model *a, const struct model *b)
{
    bool differs[16][16] = {0};
    size_t count = 0;
    for (size_t i = 0; i < a->size; i++) {
        bool *tile = &differs[i / a->geometry->cells_x / 16][i % a->geometry->cells_x / 16];
        count += !*tile && a->cells[i] != b->cells[i];
        *tile |= a->cells[i] != b->cells[i];
    }
    return count;
}

START_TEST(updates_carry_just_the_changed_tiles_and_keep_a_mirror_equal)
{
    struct random random = {1};
    for (int round = 0; round < 30; round++) {
        const struct geometry geometry = random_geometry(&random);
        struct grid *grid = grid_create(&geometry);
        struct grid *mirror = grid_create(&geometry);
        struct stroke stroke = {0};
        for (uint64_t stamp = 1; stamp <= 12; stamp++) {
            struct model before = model_of(mirror, &geometry);
            for (int i = 0; i < 10; i++) {
                stroke = random_stroke(&random, &geometry, stroke);
                reveal(grid, stroke, stamp);
            }
            const struct model after = model_of(grid, &geometry);
            if (grid_coverage(grid) < geometry_full_coverage(&geometry)) {
                ck_assert_uint_eq(count_tiles(grid, stamp), count_differing_tiles(&before, &after));
            }
            const struct cell_rect changed = send(grid, stamp, mirror, &geometry);
            assert_matches(mirror, &after);
            ck_assert_uint_eq(count_tiles(mirror, stamp), count_tiles(grid, stamp));

            /* Redrawing just the changed rectangle is enough. */
            grid_overlay(mirror, changed, &before.cells[changed.z * geometry.cells_x + changed.x],
                         geometry.cells_x);
            assert_matches(mirror, &before);
            ck_assert_uint_eq(send(grid, 0, mirror, &geometry).width, 0);
            free(before.cells);
            free(after.cells);
        }
        grid_destroy(grid);
        grid_destroy(mirror);
    }
}
END_TEST

START_TEST(merging_takes_the_minimum)
{
    struct random random = {2};
    for (int round = 0; round < 100; round++) {
        const struct geometry geometry = random_geometry(&random);
        struct grid *a = random_grid(&random, &geometry, 50);
        struct grid *b = random_grid(&random, &geometry, 50);
        const struct model joint = model_of(a, &geometry);
        grid_overlay(b, geometry_rect(&geometry), joint.cells, geometry.cells_x);
        send(a, 0, b, &geometry);
        assert_matches(b, &joint);
        free(joint.cells);
        grid_destroy(a);
        grid_destroy(b);
    }
}
END_TEST

START_TEST(a_tile_lies_row_by_row_with_zeros_past_the_edge)
{
    const struct geometry geometry = geometry_of(0, 0, 43, 26, 1);
    struct grid *grid = grid_create(&geometry);
    reveal(grid, disc(41.5F, 18.5F, 0.5F), 1);
    struct tiles tiles = {0};
    ck_assert_int_eq(tiles_copy(&tiles, grid, 0), FOG_OK);
    ck_assert_uint_eq(tiles.numbers.count, 1);
    ck_assert_uint_eq(tiles.numbers.items[0], 5);
    for (int i = 0; i < TILE_CELLS; i++) {
        const bool is_fog = i % 16 < 11 && i / 16 < 10 && i != 2 * 16 + 9;
        ck_assert_uint_eq(tiles.cells.data[i], is_fog ? 255 : 0);
    }

    /* Fog sent past the edge is ignored. */
    memset(tiles.cells.data, 254, TILE_CELLS);
    ck_assert_int_eq(tiles_merge(&tiles, grid, 2, &(struct cell_rect){0}), FOG_OK);
    ck_assert_uint_eq(grid_coverage(grid), 255 + 11 * 10 - 1);
    tiles_free(&tiles);
    grid_destroy(grid);
}
END_TEST

START_TEST(a_wholly_explored_grid_travels_as_one_run)
{
    const struct geometry geometry = geometry_of(0, 0, 65536, 65536, 1);
    struct grid *grid = grid_create(&geometry);
    struct grid *mirror = grid_create(&geometry);
    grid_reveal_all(grid, 7);
    grid_reveal_all(grid, 8);
    ck_assert_uint_eq(count_tiles(grid, 8), 0);
    ck_assert_uint_eq(send(grid, 7, mirror, &geometry).width, 65536);
    ck_assert_uint_eq(grid_coverage(mirror), geometry_full_coverage(&geometry));
    ck_assert_uint_eq(grid_memory_bytes(mirror), grid_memory_bytes(grid));
    ck_assert_uint_eq(send(grid, 0, mirror, &geometry).width, 0);
    grid_destroy(grid);
    grid_destroy(mirror);
}
END_TEST

START_TEST(bad_tiles_are_refused_with_their_cause)
{
    const struct geometry geometry = geometry_of(0, 0, 43, 26, 1);
    struct {
        uint32_t numbers[2];
        size_t cell_count;
        uint32_t runs[4];
        size_t run_count;
        const char *cause;
    } cases[] = {
        {{0, 1}, 511, {0}, 0, "need 512 cells, but there are 511"},
        {{1, 1}, 512, {0}, 0, "tile 1 is out of order"},
        {{0, 6}, 512, {0}, 0, "tile 6 is off the grid, which has 6"},
        {{0, 1}, 512, {2}, 1, "no count"},
        {{0, 1}, 512, {2, 0}, 2, "at tile 2 is empty"},
        {{0, 1}, 512, {2, 5}, 2, "tile 6 is off the grid"},
        {{0, 1}, 512, {2, UINT32_MAX}, 2, "tile 4294967296 is off the grid"},
        {{0, 1}, 512, {2, 2, 3, 1}, 4, "tile 3 is out of order"},
    };
    uint8_t cells[2 * TILE_CELLS] = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct tiles tiles = {
            .numbers = {.items = cases[i].numbers, .count = 2},
            .cells = {.data = cells, .size = cases[i].cell_count},
            .clear_runs = {.items = cases[i].runs, .count = cases[i].run_count},
        };
        struct fog_error error;
        ASSERT_FAILS(tiles_check(&tiles, &geometry, &error), FOG_INVALID, cases[i].cause);
    }
}
END_TEST

TEST_MAIN(updates_carry_just_the_changed_tiles_and_keep_a_mirror_equal, merging_takes_the_minimum,
          a_tile_lies_row_by_row_with_zeros_past_the_edge,
          a_wholly_explored_grid_travels_as_one_run, bad_tiles_are_refused_with_their_cause)
