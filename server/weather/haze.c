#include "weather/haze.h"

#include "base/array.h"

float haze_mean_density(const struct air *air, float from_y, float to_y)
{
    const double low = (double)MIN_OF(from_y, to_y) - air->fog_base_height;
    const double high = (double)MAX_OF(from_y, to_y) - air->fog_base_height;
    if (air->fog_density == 0 || air->fog_falloff == 0 || high <= 0) {
        return air->fog_density;
    }
    /* The part above the base, from its low end, so that nothing overflows or cancels. */
    const double start = MAX_OF(low, 0);
    const double fall = air->fog_falloff * (high - start);
    const double thinned = fall > 0 ? -expm1(-fall) / fall : 1;
    const double mean =
        low >= 0 ? exp(-air->fog_falloff * low) * thinned : (high * thinned - low) / (high - low);
    return (float)(air->fog_density * mean);
}

static bool shows_at(const struct air *air, struct haze_rays rays, uint32_t cells_squared)
{
    const float squared =
        (float)cells_squared * (rays.cell_size * rays.cell_size) + rays.rise * rays.rise;
    return haze_lets_through(air, rays.light, rays.extinction, sqrtf(squared));
}

int32_t haze_reach(const struct air *air, struct haze_rays rays, uint32_t most)
{
    if (shows_at(air, rays, most)) {
        return (int32_t)most;
    }
    if (!shows_at(air, rays, 0)) {
        return -1;
    }
    uint32_t shown = 0;
    for (uint32_t hidden = most; hidden - shown > 1;) {
        const uint32_t middle = (shown + hidden) / 2;
        *(shows_at(air, rays, middle) ? &shown : &hidden) = middle;
    }
    return (int32_t)shown;
}
