/* The closed forms of height fog and distance fog, and the test that ends the rule of sight. */
#ifndef FOG_WEATHER_HAZE_H
#define FOG_WEATHER_HAZE_H

#include <math.h>

#include "weather/air.h"

/* The least that may reach an eye from a cell that it sees. */
#define HAZE_THRESHOLD 0.05F

/* Height fog's extinction per metre, averaged along a ray between two heights. */
float haze_mean_density(const struct air *air, float from_y, float to_y);

static inline float haze_opacity(const struct air *air, float metres)
{
    if (air->fog_end == 0) {
        return 0;
    }
    if (metres >= air->fog_end) {
        return air->fog_max_opacity;
    }
    if (metres <= air->fog_start) {
        return 0;
    }
    return air->fog_max_opacity * ((metres - air->fog_start) / (air->fog_end - air->fog_start));
}

/* Whether a cell with a light of at most 1 shows through so many metres of a mean extinction. */
static inline bool haze_lets_through(const struct air *air, float light, float extinction,
                                     float metres)
{
    const float transmittance = extinction > 0 ? expf(-extinction * metres) : 1;
    return transmittance * (1 - haze_opacity(air, metres)) * light >= HAZE_THRESHOLD;
}

/* Rays that all have the same light, mean extinction, and difference in height. */
struct haze_rays {
    float light;
    float extinction;
    float rise;
    float cell_size;
};

/* The greatest squared reach, in cells, up to `most`, at which such rays show a cell; or -1. */
int32_t haze_reach(const struct air *air, struct haze_rays rays, uint32_t most);

#endif
