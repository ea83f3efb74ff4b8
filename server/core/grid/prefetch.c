/* With thousands of grids, each has left the cache by the time its character moves again. */
#include "grid/sparse.h"

static inline __attribute__((always_inline)) void fetch(const void *start, size_t size)
{
#pragma GCC unroll 4
    for (size_t offset = 0; offset < size; offset += CACHE_LINE_BYTES) {
        __builtin_prefetch((const char *)start + offset, 1);
    }
}

/* Anything, even NaN, comes to some cell. */
static uint32_t nearest_cell(float index, uint32_t cells)
{
    const float last = (float)(cells - 1);
    index = index > 0 ? index : 0;
    return (uint32_t)(index < last ? index : last);
}

static struct cell_rect square_around(const struct geometry *geometry, float x, float z,
                                      float radius)
{
    const float scale = 1 / geometry->cell_size;
    const float reach = (radius > 0 ? radius : 0) * scale;
    x = (x - geometry->min_x) * scale;
    z = (z - geometry->min_z) * scale;
    const uint32_t left = nearest_cell(x - reach, geometry->cells_x);
    const uint32_t low = nearest_cell(z - reach, geometry->cells_z);
    const uint32_t right = nearest_cell(x + reach, geometry->cells_x);
    const uint32_t high = nearest_cell(z + reach, geometry->cells_z);
    return (struct cell_rect){left, low, MIN_OF(right - left, BLOCK_SIDE) + 1,
                              MIN_OF(high - low, BLOCK_SIDE) + 1};
}

void grid_prefetch_size(const struct grid *grid)
{
    if (grid != NULL) {
        __builtin_prefetch(&grid->block_bytes);
        __builtin_prefetch(&grid->entries.capacity);
    }
}

void grid_prefetch(const struct grid *grid, int stage, float x, float z, float radius)
{
    if (stage == 0) {
        fetch(grid, offsetof(struct grid, full_stamp));
        __builtin_prefetch(&grid->full, 1);
        grid_prefetch_size(grid);
        return;
    }
    const struct cell_rect rect = square_around(grid->geometry, x, z, radius);
    for (uint32_t j = rect.z - rect.z % BLOCK_SIDE; j < rect.z + rect.depth; j += BLOCK_SIDE) {
        for (uint32_t i = rect.x - rect.x % BLOCK_SIDE; i < rect.x + rect.width; i += BLOCK_SIDE) {
            const struct cell origin = {i, j};
            const struct block *block = sparse_near(grid, block_number(origin));
            if (block != NULL && stage == 1) {
                fetch(block, sizeof *block);
            } else if (block != NULL) {
                PATCHES_EACH (at, block->held & patches_in_rect(origin, rect)) {
                    fetch(&block->patches[block->slots[at]], sizeof(struct patch));
                }
            }
        }
    }
}
