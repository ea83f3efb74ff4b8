/* A rectangle of cells, cut into square samples for a picture. The last ones may be cut short. */
#ifndef FOG_GRID_LATTICE_H
#define FOG_GRID_LATTICE_H

#include "grid/grid.h"

enum {
    LIMIT_LATTICE_STEP = 4096, /* So that a sample's coverage fits 32 bits. */
    LIMIT_LATTICE_GRIDS = 32,
};

struct lattice {
    struct cell_rect cells; /* On the grid. */
    uint32_t step;
    uint32_t columns;
    uint32_t rows;
};

static inline struct lattice lattice_over(struct cell_rect cells, uint32_t step)
{
    return (struct lattice){cells, step, (cells.width + step - 1) / step,
                            (cells.depth + step - 1) / step};
}

static inline size_t lattice_count(const struct lattice *lattice)
{
    return (size_t)lattice->columns * lattice->rows;
}

static inline struct cell_rect lattice_cells(const struct lattice *lattice, uint32_t column,
                                             uint32_t row)
{
    const uint32_t x = column * lattice->step;
    const uint32_t z = row * lattice->step;
    return (struct cell_rect){lattice->cells.x + x, lattice->cells.z + z,
                              MIN_OF(lattice->step, lattice->cells.width - x),
                              MIN_OF(lattice->step, lattice->cells.depth - z)};
}

static inline struct cell lattice_centre(const struct lattice *lattice, uint32_t column,
                                         uint32_t row)
{
    const struct cell_rect cells = lattice_cells(lattice, column, row);
    return (struct cell){cells.x + cells.width / 2, cells.z + cells.depth / 2};
}

/*
 * The mean, in each sample, of the least of the grids' fog. The work follows the ground walked.
 *
 * It is exact below a step of 8, and where the samples' edges are multiples of 8. Elsewhere the fog
 * is first evened out over 8 x 8 cells or, from a step of 32 on a vast map, estimated for 64 x 64.
 */
FOG_MUST_USE enum fog_status lattice_mean_fog(const struct lattice *lattice,
                                              const struct grid *const *grids, size_t grid_count,
                                              uint8_t *samples);

/* How much of each sample the runs cover, from 0 to 255. They must not overlap. */
FOG_MUST_USE enum fog_status lattice_share_runs(const struct lattice *lattice,
                                                const struct cell_runs *runs, uint32_t cells_x,
                                                uint8_t *samples);

#endif
