#include "weather/beam.h"

static const float RADIANS_A_DEGREE = (float)(M_PI / 180);

/* So that a cell on the very edge of a hard cone is lit, however its cosine was rounded. */
static const float COSINE_GRACE = 1e-6F;

static void stretch_towards(struct beam *beam, float degrees, float range)
{
    const float x = sinf(degrees * RADIANS_A_DEGREE) * range;
    const float z = cosf(degrees * RADIANS_A_DEGREE) * range;
    beam->least_x = MIN_OF(beam->least_x, (int32_t)floorf(x));
    beam->most_x = MAX_OF(beam->most_x, (int32_t)ceilf(x));
    beam->least_z = MIN_OF(beam->least_z, (int32_t)floorf(z));
    beam->most_z = MAX_OF(beam->most_z, (int32_t)ceilf(z));
}

struct beam beam_of(const struct light *light, const struct geometry *geometry)
{
    const float range = light->range / geometry->cell_size;
    struct beam beam = {
        .per_range_squared = 1 / fmaxf(range * range, 1),
        .is_spot = light->outer_angle > 0,
    };
    if (!beam.is_spot) {
        beam.most_x = beam.most_z = (int32_t)range;
        beam.least_x = beam.least_z = -(int32_t)range;
        return beam;
    }
    const float half = light->outer_angle / 2;
    beam.axis_x = sinf(light->direction * RADIANS_A_DEGREE);
    beam.axis_z = cosf(light->direction * RADIANS_A_DEGREE);
    beam.inner_cosine = cosf(light->inner_angle / 2 * RADIANS_A_DEGREE) - COSINE_GRACE;
    beam.outer_cosine = cosf(half * RADIANS_A_DEGREE);

    /* A sector reaches farthest at its two edges, and where it crosses an axis. */
    stretch_towards(&beam, light->direction - half, range);
    stretch_towards(&beam, light->direction + half, range);
    for (int quarter = 0; quarter < 4; quarter++) {
        const float axis = (float)quarter * 90;
        if (fabsf(remainderf(axis - light->direction, 360)) <= half) {
            stretch_towards(&beam, axis, range);
        }
    }
    return beam;
}

struct cell_rect beam_bounds(const struct beam *beam, const struct geometry *geometry,
                             struct cell from, int32_t margin)
{
    const int32_t x = MAX_OF((int32_t)from.x + beam->least_x - margin, 0);
    const int32_t z = MAX_OF((int32_t)from.z + beam->least_z - margin, 0);
    const struct cell_rect bounds = {
        .x = (uint32_t)x,
        .z = (uint32_t)z,
        .width = (uint32_t)((int32_t)from.x + beam->most_x + margin + 1 - x),
        .depth = (uint32_t)((int32_t)from.z + beam->most_z + margin + 1 - z),
    };
    return cell_rect_intersection(bounds, geometry_rect(geometry));
}
