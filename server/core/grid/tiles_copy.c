/* From a grid to tiles. */
#include <stdlib.h>
#include <string.h>

#include "grid/sparse.h"

static bool add_clear_run(struct tiles *tiles, uint32_t first, uint32_t count)
{
    if (tiles->clear_runs.count > 0) {
        uint32_t *last_run = &tiles->clear_runs.items[tiles->clear_runs.count - 2];
        if (last_run[0] + last_run[1] == first) {
            last_run[1] += count;
            return true;
        }
    }
    return ARRAY_PUSH(&tiles->clear_runs, first) && ARRAY_PUSH(&tiles->clear_runs, count);
}

static bool add_cells(struct tiles *tiles, uint32_t number, const struct block *block,
                      const struct geometry *geometry, uint64_t patches)
{
    uint8_t *cells = buffer_reserve(&tiles->cells, TILE_CELLS);
    if (cells == NULL || !ARRAY_PUSH(&tiles->numbers, number)) {
        return false;
    }
    PATCHES_EACH (at, patches) {
        struct patch patch;
        block_read(block, geometry, at, &patch);
        for (size_t row = 0; row < PATCH_SIDE; row++) {
            memcpy(&cells[tile_offset(at, row)], &patch.cells[row * PATCH_SIDE], PATCH_SIDE);
        }
    }
    buffer_advance(&tiles->cells, TILE_CELLS);
    return true;
}

/* The block's tiles that begin at this z. */
static bool copy_tile_row(struct tiles *tiles, const struct block *block,
                          const struct geometry *geometry, uint32_t z, uint64_t since)
{
    const uint64_t foggy = patches_in_rect(block->origin, geometry_rect(geometry)) & ~block->clear;
    for (uint32_t x = block->origin.x; x < block->origin.x + BLOCK_SIDE; x += TILE_SIDE) {
        const uint32_t first_patch = patch_index((struct cell){x, z});
        const uint64_t patches = tile_patches(first_patch);
        if ((patches & (block->held | block->clear)) == 0 ||
            block->tile_stamps[tile_index(first_patch)] < since) {
            continue;
        }
        const uint32_t number = x / TILE_SIDE + z / TILE_SIDE * tiles_along(geometry->cells_x);
        if (patches & foggy ? !add_cells(tiles, number, block, geometry, patches)
                            : !add_clear_run(tiles, number, 1)) {
            return false;
        }
    }
    return true;
}

/* Tile numbers run along the whole grid, so a row of blocks is visited once for each tile row. */
static bool copy_block_row(struct tiles *tiles, const struct grid *grid, size_t first, size_t end,
                           uint64_t since)
{
    const uint32_t first_z = block_origin(grid->entries.items[first].number).z;
    for (uint32_t z = first_z; z < first_z + BLOCK_SIDE; z += TILE_SIDE) {
        for (size_t i = first; i < end; i++) {
            const struct block_entry *entry = &grid->entries.items[i];
            if (sparse_changed_since(entry, since) &&
                !copy_tile_row(tiles, entry->block, grid->geometry, z, since)) {
                return false;
            }
        }
    }
    return true;
}

enum fog_status tiles_copy(struct tiles *tiles, const struct grid *grid, uint64_t since)
{
    bool copied = true;
    if (grid->full && grid->full_stamp >= since) {
        copied = add_clear_run(tiles, 0, tiles_in_grid(grid->geometry));
    }
    for (size_t at = 0; copied && at < grid->entries.count;) {
        const struct block_entry *entry = &grid->entries.items[at];
        size_t next = at + 1;
        if (sparse_changed_since(entry, since)) {
            next = sparse_search(grid, (entry->number | (BLOCK_NUMBERS_A_ROW - 1)) + 1);
            copied = copy_block_row(tiles, grid, at, next, since);
        }
        at = next;
    }
    if (!copied) {
        tiles_free(tiles);
        return FOG_NO_MEMORY;
    }
    return FOG_OK;
}

void tiles_free(struct tiles *tiles)
{
    free(tiles->numbers.items);
    free(tiles->clear_runs.items);
    buffer_free(&tiles->cells);
    *tiles = (struct tiles){0};
}
