/* The shape of a point or spot light: what share of its intensity reaches a cell, walls aside. */
#ifndef FOG_WEATHER_BEAM_H
#define FOG_WEATHER_BEAM_H

#include <math.h>

#include "sight/field.h"
#include "weather/features.h"

/* Lengths are in cells, from the one that it shines from. */
struct beam {
    float per_range_squared;
    bool is_spot;
    float axis_x;
    float axis_z;
    float inner_cosine; /* Of half the cone's width. */
    float outer_cosine;
    int32_t least_x; /* It lights nothing outside these. */
    int32_t most_x;
    int32_t least_z;
    int32_t most_z;
};

struct beam beam_of(const struct light *light, const struct geometry *geometry);

/* The cells that it may light from one, and `margin` more all round. */
struct cell_rect beam_bounds(const struct beam *beam, const struct geometry *geometry,
                             struct cell from, int32_t margin);

static inline float beam_share(const struct beam *beam, int32_t dx, int32_t dz)
{
    const float squared = (float)(dx * dx + dz * dz);
    const float out = squared * beam->per_range_squared;
    if (out >= 1) {
        return 0;
    }
    const float share = (1 - out * out) * (1 - out * out);
    if (!beam->is_spot || squared == 0) {
        return share;
    }
    const float cosine = ((float)dx * beam->axis_x + (float)dz * beam->axis_z) / sqrtf(squared);
    if (cosine >= beam->inner_cosine) {
        return share;
    }
    if (cosine <= beam->outer_cosine) {
        return 0;
    }
    const float in = (cosine - beam->outer_cosine) / (beam->inner_cosine - beam->outer_cosine);
    return share * in * in * (3 - 2 * in);
}

#endif
