/* One effect on one floor, such as its smoke: a value from 0 to 1 in each cell, held sparsely. */
#ifndef FOG_WEATHER_LAYER_H
#define FOG_WEATHER_LAYER_H

#include <stddef.h>

#include "grid/geometry.h"

enum {
    LAYER_FULL = UINT16_MAX /* The value that stands for 1. */
};

struct layer;

/* Everywhere here, a NULL layer is all 0, and cells must be on the grid. */

uint16_t layer_value(const struct layer *layer, struct cell cell);

/* False only if every value in the rectangle is 0. */
bool layer_is_within(const struct layer *layer, struct cell_rect rect);

/* Copies the rectangle's values into rows that are `stride` values apart. */
void layer_read(const struct layer *layer, struct cell_rect rect, uint16_t *values, size_t stride);

uint64_t layer_total(const struct layer *layer);

#endif
