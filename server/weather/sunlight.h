/*
 * Where terrain shades the ground from the sun, worked out a tile at a time when first needed.
 *
 * The tiles take a bit a cell, so at most about a sixteenth of what the terrain does.
 */
#ifndef FOG_WEATHER_SUNLIGHT_H
#define FOG_WEATHER_SUNLIGHT_H

#include "base/table.h"
#include "grid/cell_set.h"
#include "sight/field.h"
#include "weather/air.h"

enum {
    SUNLIGHT_SHADOW_CELLS = 1024 /* How far beyond a tile higher ground is looked for. */
};

/* Empty when zeroed. Rays run along the axis that is nearer the sun's bearing, and drift across. */
struct sunlight {
    const struct terrain *terrain;
    float azimuth;
    float elevation;
    uint64_t epoch; /* Tiles of any other are out of date. */
    struct table tiles;

    bool is_along_x;
    int32_t sunward; /* 1 or -1. */
    double drift;    /* Across, for each cell along. */
    float climb;     /* Of a ray, in the terrain's levels, for each cell towards the sun. */
    int32_t longest; /* Shadow, in cells along. */
};

static inline float sun_intensity(const struct air *air)
{
    return air->sun_elevation > 0 ? air->sun.intensity : 0;
}

/* Comes before the next two. The sun has risen, and there is terrain. */
void sunlight_aim(struct sunlight *sunlight, const struct air *air,
                  const struct surroundings *surroundings);

/* Resets `lit` to the rectangle's cells that the sun reaches. */
FOG_MUST_USE enum fog_status sunlight_find(struct sunlight *sunlight, struct cell_rect rect,
                                           struct cell_set *lit);

/* For one cell, from a few dozen heights and no tile. It may miss a thin ridge that is far off. */
bool sunlight_estimate(const struct sunlight *sunlight, struct cell cell);

void sunlight_free(struct sunlight *sunlight);

#endif
