#include "grid/heat.h"

#include "grid/block.h"
#include "unit/grid/model.h"

enum {
    GRIDS = 5
};

static void add_grid(struct heat *heat, const struct grid *grid, const struct geometry *geometry)
{
    struct packed_blocks packed = {0};
    ck_assert_int_eq(block_pack_changed(grid, 0, &packed), FOG_OK);
    for (size_t i = 0, at = 0; i < packed.blocks.count; at += packed.blocks.items[i++].size) {
        const struct packed_block block = packed.blocks.items[i];
        ck_assert(
            heat_add_block(heat, block.number, (struct bytes){packed.bytes.data + at, block.size}));
    }
    if (grid_coverage(grid) == geometry_full_coverage(geometry)) {
        heat_add_whole_grid(heat);
    }
    packed_blocks_free(&packed);
}

static uint32_t plain_mean(struct grid *const *grids, struct cell_rect cells)
{
    uint32_t sum = 0;
    const uint32_t size = cells.width * cells.depth;
    for (uint32_t i = 0; i < GRIDS * size; i++) {
        const struct cell cell = {cells.x + i % cells.width, cells.z + i % size / cells.width};
        sum += cell_is_discovered(grid_cell(grids[i / size], cell));
    }
    return sum == 0 ? 0 : (sum - 1) / size + 1;
}

/* Returns the greatest count. */
static uint32_t check_samples(const struct heat *heat, struct grid *const *grids,
                              struct lattice lattice)
{
    uint32_t most = 0;
    uint32_t *counts = calloc(lattice_count(&lattice), sizeof *counts);
    ck_assert_ptr_nonnull(counts);
    heat_sample(heat, &lattice, counts);
    for (uint32_t i = 0; i < lattice_count(&lattice); i++) {
        const uint32_t mean =
            plain_mean(grids, lattice_cells(&lattice, i % lattice.columns, i / lattice.columns));
        if (counts[i] != mean) {
            ck_abort_msg("sample %u at step %u is %u, not %u", i, lattice.step, counts[i], mean);
        }
        most = MAX_OF(most, mean);
    }
    free(counts);
    return most;
}

START_TEST(every_step_agrees_with_counting_cell_by_cell)
{
    struct random random = {8};
    for (uint32_t round = 0; round < 25; round++) {
        const struct geometry geometry = random_geometry(&random);
        const uint32_t step = 1U << round % 5;
        struct heat *heat = heat_create(&geometry, step);
        struct grid *grids[GRIDS];
        for (uint32_t i = 0; i < GRIDS; i++) {
            grids[i] = grid_create(&geometry);
            for (uint32_t strokes = random_below(&random, 6); strokes > 0; strokes--) {
                const float x = geometry.min_x + random_between(&random, 0, geometry.width);
                const float z = geometry.min_z + random_between(&random, 0, geometry.depth);
                const float cells = random_between(&random, 1, i == 0 ? 120 : 25);
                reveal(grids[i], disc(x, z, cells * geometry.cell_size), 1);
            }
            if (random_below(&random, 12) == 0) {
                grid_reveal_all(grids[i], 1);
            }
            add_grid(heat, grids[i], &geometry);
        }
        while (!heat_settle(heat)) {
        }
        const struct cell_rect all = geometry_rect(&geometry);
        ck_assert_uint_eq(check_samples(heat, grids, lattice_over(all, step)), heat_most(heat));
        if (step == 1) {
            const struct cell_rect part =
                cell_rect_intersection(all, (struct cell_rect){0, 0, 99, 70});
            check_samples(heat, grids, lattice_over(part, 7));
        }
        for (size_t i = 0; i < GRIDS; i++) {
            grid_destroy(grids[i]);
        }
        heat_destroy(heat);
    }
}
END_TEST

START_TEST(a_vast_scene_is_counted_in_squares)
{
    const float sides[] = {4096, 4097, 16000, 65536};
    const uint32_t steps[] = {1, 2, 4, 16};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        const struct geometry geometry = geometry_of(0, 0, sides[i], sides[i], 1);
        ck_assert_uint_eq(heat_step_for(&geometry), steps[i]);
    }
}
END_TEST

START_TEST(a_block_that_is_cut_short_or_off_the_grid_adds_nothing)
{
    const struct geometry geometry = geometry_of(0, 0, 64, 64, 1);
    const uint8_t one_clear_patch[16] = {[8] = 1};
    struct heat *heat = heat_create(&geometry, 1);
    ck_assert(!heat_add_block(heat, 0, (struct bytes){one_clear_patch, 15}));
    ck_assert(!heat_add_block(heat, 1, (struct bytes){one_clear_patch, 16}));
    ck_assert(heat_add_block(heat, 0, (struct bytes){one_clear_patch, 16}));
    ck_assert(heat_settle(heat));
    ck_assert_uint_eq(heat_most(heat), 1);
    heat_destroy(heat);
}
END_TEST

TEST_MAIN(every_step_agrees_with_counting_cell_by_cell, a_vast_scene_is_counted_in_squares,
          a_block_that_is_cut_short_or_off_the_grid_adds_nothing)
