/*
 * The stored form of a grid: square blocks of tiles, each packed into one run of bytes.
 *
 * A wholly explored grid has no blocks. Whoever stores it knows it by its coverage.
 */
#ifndef FOG_GRID_BLOCK_H
#define FOG_GRID_BLOCK_H

#include "base/array.h"
#include "base/buffer.h"
#include "grid/grid.h"

struct packed_block {
    uint32_t number; /* Below 1 << 24. */
    uint32_t size;
};

/* Empty when zeroed. The blocks' bytes lie end to end. */
struct packed_blocks {
    ARRAY(struct packed_block) blocks;
    struct buffer bytes;
};

/* Appends, in rising order, each block that has a tile whose stamp is at least `since`. */
FOG_MUST_USE enum fog_status block_pack_changed(const struct grid *grid, uint64_t since,
                                                struct packed_blocks *packed);

/* Adds a block to a grid that lacks it, with stamp 0. FOG_DAMAGED leaves the grid unchanged. */
FOG_MUST_USE enum fog_status block_unpack(struct grid *grid, uint32_t number, struct bytes bytes);

/* A packed block, read in place. The masks are of patches, and the held ones lie end to end. */
struct block_view {
    uint64_t held;
    uint64_t clear;
    const uint8_t *cells;
    uint32_t held_coverage;
};

/* False if packing could not have made these bytes. */
bool block_view(const struct geometry *geometry, uint32_t number, struct bytes bytes,
                struct block_view *view);

void packed_blocks_free(struct packed_blocks *packed);

#endif
