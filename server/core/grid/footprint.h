/*
 * The patches that a stroke may change, block by block. Private to grid/.
 *
 * A footprint may hold too many patches but never too few, so none of its arithmetic shows in the
 * cells. It follows the outline, so a long diagonal paints its length, not its bounding box.
 */
#ifndef FOG_GRID_FOOTPRINT_H
#define FOG_GRID_FOOTPRINT_H

#include <stddef.h>

#include "grid/brush.h"

struct footprint_block {
    uint32_t number;
    uint64_t patches;
    uint64_t solid; /* Left 0, for patches that are found to be wholly cleared without painting. */
};

/* Points into itself, so it may not be copied. */
struct footprint {
    struct footprint_block *blocks;
    size_t count;
    struct footprint_block few[4];
};

/*
 * With `start_is_drawn`, leaves out what lies behind the start, which only the first disc can
 * reach. False if out of memory. Either way, free it.
 */
FOG_MUST_USE bool footprint_trace(struct footprint *footprint, const struct brush *brush,
                                  bool start_is_drawn);

void footprint_free(struct footprint *footprint);

#endif
