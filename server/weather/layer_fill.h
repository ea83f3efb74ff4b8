/* Setting a room, or a whole layer, to one value. */
#ifndef FOG_WEATHER_LAYER_FILL_H
#define FOG_WEATHER_LAYER_FILL_H

#include "sight/walls.h"
#include "weather/plots.h"

/*
 * The room is given by an open cell, or is NULL for all open cells; solid ones are then cleared.
 * Gives FOG_OVER_LIMIT, with nothing changed, if too few plots are spare.
 */
FOG_MUST_USE enum fog_status layer_fill(struct layer *layer, const struct walls *walls,
                                        const struct cell *room, uint16_t value);

#endif
