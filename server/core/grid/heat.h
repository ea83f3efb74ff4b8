/*
 * How many of many grids have discovered each cell, counted from their stored blocks.
 *
 * A vast scene is counted in squares of several cells, each of which has the mean of its cells. A
 * mean is always rounded up, so 0 says that nobody has been anywhere in the square.
 *
 * Add everything, then settle. From then on it does not change, and any thread may read it.
 */
#ifndef FOG_GRID_HEAT_H
#define FOG_GRID_HEAT_H

#include "base/buffer.h"
#include "grid/lattice.h"

enum {
    LIMIT_HEAT_SQUARES = 4096 * 4096
};

struct heat;

/* The least side of a square, in cells, that keeps to the limit. */
uint32_t heat_step_for(const struct geometry *geometry);

/* Copies the geometry. `step` is a power of two, up to 16. NULL if out of memory. */
struct heat *heat_create(const struct geometry *geometry, uint32_t step);
void heat_destroy(struct heat *heat);

void heat_add_whole_grid(struct heat *heat);

/* False, with nothing added, if packing could not have made these bytes. */
bool heat_add_block(struct heat *heat, uint32_t number, struct bytes bytes);

/* Does a millisecond or two of it. True once it is all done. */
bool heat_settle(struct heat *heat);

/* The greatest count of any square. */
uint32_t heat_most(const struct heat *heat);

/* For each sample, the mean of the squares that it touches. */
void heat_sample(const struct heat *heat, const struct lattice *lattice, uint32_t *counts);

#endif
