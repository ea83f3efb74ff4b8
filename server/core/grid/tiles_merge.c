/* From tiles, which may have come from anyone, to a grid. */
#include <inttypes.h>
#include <string.h>

#include "grid/sparse.h"

struct merge {
    struct grid *grid;
    uint64_t stamp;
    struct cell_rect *changed;
};

/* `next` is the least number that may come now, and moves past the run. */
static enum fog_status check_run(uint32_t first, uint32_t count, uint32_t total, uint32_t *next,
                                 struct fog_error *error)
{
    if (first < *next) {
        return error_fail(error, FOG_INVALID,
                          "tile %" PRIu32 " is out of order: it follows tile %" PRIu32, first,
                          *next - 1);
    }
    if (count == 0) {
        return error_fail(error, FOG_INVALID, "the clear run at tile %" PRIu32 " is empty", first);
    }
    if ((uint64_t)first + count > total) {
        return error_fail(error, FOG_INVALID,
                          "tile %" PRIu64 " is off the grid, which has %" PRIu32 " tiles",
                          (uint64_t)first + count - 1, total);
    }
    *next = first + count;
    return FOG_OK;
}

enum fog_status tiles_check(const struct tiles *tiles, const struct geometry *geometry,
                            struct fog_error *error)
{
    const uint64_t cells_needed = (uint64_t)tiles->numbers.count * TILE_CELLS;
    if (tiles->cells.size != cells_needed) {
        return error_fail(error, FOG_INVALID,
                          "the tiles need %" PRIu64 " cells, but there are %" PRIu64, cells_needed,
                          (uint64_t)tiles->cells.size);
    }
    if (tiles->clear_runs.count % 2 != 0) {
        return error_fail(error, FOG_INVALID, "the last clear run has a first tile but no count");
    }
    const uint32_t total = tiles_in_grid(geometry);
    enum fog_status status = FOG_OK;
    uint32_t next = 0;
    for (size_t i = 0; status == FOG_OK && i < tiles->numbers.count; i++) {
        status = check_run(tiles->numbers.items[i], 1, total, &next, error);
    }
    next = 0;
    for (size_t i = 0; status == FOG_OK && i < tiles->clear_runs.count; i += 2) {
        const uint32_t *run = &tiles->clear_runs.items[i];
        status = check_run(run[0], run[1], total, &next, error);
    }
    return status;
}

static struct cell tile_origin(const struct geometry *geometry, uint32_t number)
{
    const uint32_t along_x = tiles_along(geometry->cells_x);
    return (struct cell){number % along_x * TILE_SIDE, number / along_x * TILE_SIDE};
}

/* Accounts for patches that fell. The block may be gone afterwards. */
static void finish(const struct merge *merge, struct block *block, uint64_t fell, uint32_t gained)
{
    PATCHES_EACH (at, fell) {
        *merge->changed = cell_rect_union(
            *merge->changed, patch_rect(merge->grid->geometry, patch_origin(block->origin, at)));
    }
    block_stamp(block, fell, merge->stamp);
    if ((fell & block->clear) != 0) {
        sparse_trim(merge->grid, block);
    }
    sparse_gain(merge->grid, gained, merge->stamp);
}

static bool merge_patch(const struct merge *merge, uint32_t number, uint64_t index,
                        const struct patch *incoming)
{
    const struct geometry *geometry = merge->grid->geometry;
    const struct block fog = {.origin = block_origin(number)};
    const struct block *found = sparse_find(merge->grid, number);
    found = found == NULL ? &fog : found;

    struct patch patch;
    block_read(found, geometry, index, &patch);
    const uint32_t before = patch_fog(&patch);
    patch_lower(&patch, incoming);
    const uint32_t after = patch_fog(&patch);
    if (after == before) {
        return true;
    }
    const bool is_fresh = after > 0 && (found->held & patch_bit(index)) == 0;
    struct block *block = sparse_open(merge->grid, number, is_fresh);
    if (block == NULL) {
        return false;
    }
    if (after == 0) {
        block_clear(block, geometry, patch_bit(index));
    } else {
        *(is_fresh ? block_hold(block, index) : &block->patches[block->slots[index]]) = patch;
    }
    finish(merge, block, patch_bit(index), before - after);
    return true;
}

static bool merge_cells(const struct merge *merge, uint32_t number, const uint8_t *cells)
{
    const struct cell origin = tile_origin(merge->grid->geometry, number);
    PATCHES_EACH (at, tile_patches(patch_index(origin))) {
        struct patch patch;
        for (size_t row = 0; row < PATCH_SIDE; row++) {
            memcpy(&patch.cells[row * PATCH_SIDE], &cells[tile_offset(at, row)], PATCH_SIDE);
        }
        if (!merge->grid->full && !merge_patch(merge, block_number(origin), at, &patch)) {
            return false;
        }
    }
    return true;
}

static bool merge_clear_run(const struct merge *merge, uint32_t first, uint32_t count)
{
    const struct geometry *geometry = merge->grid->geometry;
    if (count == tiles_in_grid(geometry) && !merge->grid->full) {
        *merge->changed = cell_rect_union(*merge->changed, geometry_rect(geometry));
        grid_reveal_all(merge->grid, merge->stamp);
    }
    while (count > 0 && !merge->grid->full) {
        const struct cell origin = tile_origin(geometry, first);
        struct block *block = sparse_open(merge->grid, block_number(origin), 0);
        if (block == NULL) {
            return false;
        }
        const uint32_t end_x = MIN_OF(block->origin.x + BLOCK_SIDE, geometry->cells_x);
        const uint32_t taken = MIN_OF(count, tiles_along(end_x - origin.x));
        const struct cell_rect rect = cell_rect_intersection(
            (struct cell_rect){origin.x, origin.z, taken * TILE_SIDE, TILE_SIDE},
            geometry_rect(geometry));
        const uint64_t fell = patches_in_rect(block->origin, rect) & ~block->clear;
        finish(merge, block, fell, block_clear(block, geometry, fell));
        first += taken;
        count -= taken;
    }
    return true;
}

enum fog_status tiles_merge(const struct tiles *tiles, struct grid *grid, uint64_t stamp,
                            struct cell_rect *changed)
{
    const struct merge merge = {grid, stamp, changed};
    const uint32_t *numbers = tiles->numbers.items;
    const uint32_t *runs = tiles->clear_runs.items;
    size_t tile = 0;
    size_t run = 0;
    bool merged = true;

    /* Both lists in one rising order, so that new blocks go near the end of the grid's list. */
    while (merged && (tile < tiles->numbers.count || run < tiles->clear_runs.count)) {
        if (run == tiles->clear_runs.count ||
            (tile < tiles->numbers.count && numbers[tile] < runs[run])) {
            merged = merge_cells(&merge, numbers[tile], &tiles->cells.data[tile * TILE_CELLS]);
            tile++;
        } else {
            merged = merge_clear_run(&merge, runs[run], runs[run + 1]);
            run += 2;
        }
    }
    return merged ? FOG_OK : FOG_NO_MEMORY;
}
