#include "grid/tiles.h"
#include "unit/grid/model.h"

/* The grid's own allocating code, on a malloc that fails when told to. */
static uint32_t allocations_left = UINT32_MAX;

static void *failing_malloc(size_t size)
{
    return allocations_left-- == 0 ? NULL : malloc(size);
}

#define malloc failing_malloc
#include "grid/sparse.c" /* NOLINT(bugprone-suspicious-include) */
#undef malloc

static void fill_set(struct cell_set *set, struct cell_rect rect)
{
    ck_assert_int_eq(cell_set_reset(set, rect), FOG_OK);
    for (uint32_t z = rect.z; z < rect.z + rect.depth; z++) {
        cell_set_add_run(set, (struct cell){rect.x, z}, rect.width);
    }
}

/* Whole, or in runs from specks to stripes, over any part of the grid. */
static void random_set(struct cell_set *set, struct random *random, const struct geometry *geometry)
{
    const struct cell_rect rect = cell_rect_intersection(
        geometry_rect(geometry),
        (struct cell_rect){random_below(random, geometry->cells_x / 2),
                           random_below(random, geometry->cells_z / 2), random_below(random, 300),
                           random_below(random, 300)});
    if (random_below(random, 3) == 0) {
        fill_set(set, rect);
        return;
    }
    ck_assert_int_eq(cell_set_reset(set, rect), FOG_OK);
    const uint32_t longest = 2U << random_below(random, 8);
    for (uint32_t z = rect.z; z < rect.z + rect.depth; z++) {
        for (uint32_t x = random_below(random, 9); x < rect.width; x += random_below(random, 9)) {
            const uint32_t wanted = random_below(random, longest);
            const uint32_t count = MIN_OF(wanted, rect.width - x);
            cell_set_add_run(set, (struct cell){rect.x + x, z}, count);
            x += count;
        }
    }
}

static uint64_t model_reveal_within(struct model *model, struct stroke stroke,
                                    const struct cell_set *set)
{
    struct model open = model_create(model->geometry);
    model_reveal(&open, stroke);
    uint64_t gained = 0;
    for (uint32_t i = 0; i < model->size; i++) {
        const uint32_t cells_x = model->geometry->cells_x;
        if (open.cells[i] < model->cells[i] &&
            cell_set_has(set, (struct cell){i % cells_x, i / cells_x})) {
            gained += (uint64_t)(model->cells[i] - open.cells[i]);
            model->cells[i] = open.cells[i];
        }
    }
    free(open.cells);
    return gained;
}

static uint64_t reveal_within(struct grid *grid, struct stroke stroke, const struct cell_set *set,
                              uint64_t stamp)
{
    uint64_t gained;
    ck_assert_int_eq(grid_reveal_within(grid, kernel_available(0), &stroke, set, stamp, &gained),
                     FOG_OK);
    return gained;
}

/* A copy that is sent only the stamped tiles must keep up. */
static void pass_on_changes(const struct grid *grid, struct grid *copy, uint64_t stamp)
{
    struct tiles tiles = {0};
    struct cell_rect changed = {0};
    ck_assert_int_eq(tiles_copy(&tiles, grid, stamp), FOG_OK);
    ck_assert_int_eq(tiles_merge(&tiles, copy, stamp, &changed), FOG_OK);
    ck_assert_uint_eq(grid_coverage(copy), grid_coverage(grid));
    tiles_free(&tiles);
}

/* Among open reveals, and with memory failing. Returns how often it did. */
static size_t compare_with_model(struct random *random, const struct kernel *kernel)
{
    const struct geometry geometry = random_geometry(random);
    struct grid *grid = grid_create(&geometry);
    struct grid *copy = grid_create(&geometry);
    struct model model = model_create(&geometry);
    struct cell_set set = {0};
    struct stroke stroke = {0};
    size_t failures = 0;
    for (uint64_t stamp = 1; stamp <= 50; stamp++) {
        stroke = random_stroke(random, &geometry, stroke);
        random_set(&set, random, &geometry);
        uint64_t gained;
        allocations_left = random_below(random, 4);
        const enum fog_status status =
            grid_reveal_within(grid, kernel, &stroke, &set, stamp, &gained);
        allocations_left = UINT32_MAX;
        if (status == FOG_NO_MEMORY) {
            failures++;
            assert_matches(grid, &model);
            gained = reveal_within(grid, stroke, &set, stamp);
        }
        ck_assert_uint_eq(gained, model_reveal_within(&model, stroke, &set));
        if (random_below(random, 5) == 0) {
            ck_assert_uint_eq(reveal(grid, stroke, stamp), model_reveal(&model, stroke));
        }
        pass_on_changes(grid, copy, stamp);
    }
    assert_matches(grid, &model);
    cell_set_free(&set);
    free(model.cells);
    grid_destroy(copy);
    grid_destroy(grid);
    return failures;
}

START_TEST(every_kernel_gives_the_open_bytes_in_the_set_or_else_changes_nothing)
{
    struct random random = {1};
    for (size_t i = 0; kernel_available(i) != NULL; i++) {
        size_t failures = 0;
        for (int round = 0; round < 25; round++) {
            failures += compare_with_model(&random, kernel_available(i));
        }
        ck_assert_uint_gt(failures, 10);
    }
}
END_TEST

START_TEST(memory_follows_only_the_patches_that_change)
{
    const struct geometry geometry = geometry_of(0, 0, 250, 250, 1);
    struct grid *grid = grid_create(&geometry);
    struct grid *open = grid_create(&geometry);
    struct cell_set set = {0};
    ck_assert_uint_eq(reveal_within(grid, disc(128, 128, 60), &set, 1), 0);
    fill_set(&set, (struct cell_rect){68, 68, 14, 14});
    ck_assert_uint_eq(reveal_within(grid, disc(128, 128, 60), &set, 1), 0);
    ck_assert_uint_eq(grid_memory_bytes(grid), grid_memory_bytes(open));

    fill_set(&set, geometry_rect(&geometry));
    reveal_within(grid, disc(128, 128, 60), &set, 2);
    reveal(open, disc(128, 128, 60), 2);
    assert_same(grid, open, &geometry);
    ck_assert_uint_eq(grid_memory_bytes(grid), grid_memory_bytes(open));

    reveal_within(grid, disc(128, 128, 400), &set, 3);
    grid_reveal_all(open, 3);
    ck_assert_uint_eq(grid_coverage(grid), geometry_full_coverage(&geometry));
    ck_assert_uint_eq(grid_memory_bytes(grid), grid_memory_bytes(open));
    ck_assert_uint_eq(reveal_within(grid, disc(128, 128, 60), &set, 4), 0);
    cell_set_free(&set);
    grid_destroy(open);
    grid_destroy(grid);
}
END_TEST

TEST_MAIN(every_kernel_gives_the_open_bytes_in_the_set_or_else_changes_nothing,
          memory_follows_only_the_patches_that_change)
