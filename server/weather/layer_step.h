/* One step of a layer: it grows, its plots are told of their emitters, and then it spreads. */
#ifndef FOG_WEATHER_LAYER_STEP_H
#define FOG_WEATHER_LAYER_STEP_H

#include "sight/walls.h"
#include "weather/plots.h"

/* Adds the plots that are wanted or are about to be flowed into, as far as some are spare. */
FOG_MUST_USE enum fog_status layer_grow(struct layer *layer, const struct walls *walls,
                                        const struct layer_rule *rule);

/* Steps the plots that are awake. Adds what it cost, in cells, to `*work`. */
FOG_MUST_USE enum fog_status layer_spread(struct layer *layer, layer_kernel *kernel,
                                          const struct layer_rule *rule, uint64_t *work);

#endif
