/* Tiles copied out of a grid, laid out as a snapshot's Plane has them. Safe to pass to a thread. */
#ifndef FOG_GRID_TILES_H
#define FOG_GRID_TILES_H

#include "base/array.h"
#include "base/buffer.h"
#include "grid/grid.h"

enum {
    TILE_SIDE = 16,
    TILE_CELLS = TILE_SIDE * TILE_SIDE,
};

/* Empty when zeroed. */
struct tiles {
    ARRAY(uint32_t) numbers; /* Rising: tile_x + tile_z * tiles along X. */
    struct buffer cells;     /* TILE_CELLS for each number, row by row; 0 past the grid's edge. */
    ARRAY(uint32_t) clear_runs; /* Rising pairs of a first number and a count: wholly explored. */
};

/* The tiles along a side of this many cells. */
static inline uint32_t tiles_along(uint32_t cells)
{
    return (cells + TILE_SIDE - 1) / TILE_SIDE;
}

static inline uint32_t tiles_in_grid(const struct geometry *geometry)
{
    return tiles_along(geometry->cells_x) * tiles_along(geometry->cells_z);
}

/* Fills empty `tiles` with those whose stamp is at least `since`. With 0, that is all of them. */
FOG_MUST_USE enum fog_status tiles_copy(struct tiles *tiles, const struct grid *grid,
                                        uint64_t since);

/* Refuses tiles that are out of order, off the grid, or have the wrong count of cells. */
FOG_MUST_USE enum fog_status tiles_check(const struct tiles *tiles, const struct geometry *geometry,
                                         struct fog_error *error);

/*
 * Lowers the grid to checked tiles, and widens `changed` to hold every cell that fell. If memory
 * runs out, some tiles have been merged; merging them again does no harm.
 */
FOG_MUST_USE enum fog_status tiles_merge(const struct tiles *tiles, struct grid *grid,
                                         uint64_t stamp, struct cell_rect *changed);

void tiles_free(struct tiles *tiles);

#endif
