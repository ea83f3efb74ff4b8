#include "grid/brush.h"

#include "base/array.h"

static const float SOLID_FRACTION = 0.65F;
static const float LEAST_BAND = 0.0001F;
static const float LEAST_LENGTH = 0.0001F;

/* Up to here no square overflows. */
static const float GREATEST_PRECISE_CELL_SIZE = 1e9F;

struct brush brush_prepare(const struct stroke *stroke, const struct geometry *geometry)
{
    struct brush brush = {
        .geometry = geometry,
        .cell_size = geometry->cell_size,
        .from_x = stroke->from_x - geometry->min_x,
        .from_z = stroke->from_z - geometry->min_z,
        .to_x = stroke->to_x - geometry->min_x,
        .to_z = stroke->to_z - geometry->min_z,
        .radius = stroke->radius,
        .solid = stroke->radius * SOLID_FRACTION,
    };
    brush.band = MAX_OF(LEAST_BAND, brush.radius - brush.solid);

    const float step_x = brush.to_x - brush.from_x;
    const float step_z = brush.to_z - brush.from_z;
    const float length = sqrtf(step_x * step_x + step_z * step_z);
    if (length >= LEAST_LENGTH) {
        brush.length = length;
        brush.unit_x = step_x / length;
        brush.unit_z = step_z / length;
    }

    /* A distance takes under 16 roundings, each within 2^-24 of the largest number in play. */
    const float largest_x = MAX_OF(fabsf(brush.from_x), fabsf(brush.to_x));
    const float largest_z = MAX_OF(fabsf(brush.from_z), fabsf(brush.to_z));
    brush.slack = (MAX_OF(largest_x, largest_z) + brush.radius + brush.cell_size) * 0x1p-19F;

    /* The nearest cell outside the bounds is half a cell past the radius. */
    brush.precise = brush.slack < brush.cell_size / 4 && !isnan(length) &&
                    brush.cell_size <= GREATEST_PRECISE_CELL_SIZE;
    brush.ordinary = brush.precise && brush.band > LEAST_BAND;
    return brush;
}

/* Along one axis: the number of cells that can be touched, and the first of them. */
static uint32_t axis_bounds(const struct brush *brush, float from, float to, uint32_t cells,
                            uint32_t *first)
{
    const float low = floorf((MIN_OF(from, to) - brush->radius) / brush->cell_size);
    const float high = ceilf((MAX_OF(from, to) + brush->radius) / brush->cell_size);
    const float last = (float)(cells - 1);
    if (brush->radius > 0 && low <= last && high >= 0) {
        *first = (uint32_t)MAX_OF(low, 0);
        return (uint32_t)MIN_OF(high, last) + 1 - *first;
    }
    return 0;
}

struct cell_rect brush_bounds(const struct brush *brush)
{
    struct cell_rect rect = {0};
    rect.width = axis_bounds(brush, brush->from_x, brush->to_x, brush->geometry->cells_x, &rect.x);
    rect.depth = axis_bounds(brush, brush->from_z, brush->to_z, brush->geometry->cells_z, &rect.z);
    return rect.width > 0 && rect.depth > 0 ? rect : (struct cell_rect){0};
}

static float farthest(const struct brush *brush, uint32_t first, uint32_t count, float from)
{
    const float to_first = fabsf(brush_centre(brush, first) - from);
    const float to_last = fabsf(brush_centre(brush, first + count - 1) - from);
    return MAX_OF(to_first, to_last);
}

/* Rounding keeps order, so if the end disc clears the farthest corner then it clears them all. */
bool brush_clears(const struct brush *brush, struct cell_rect rect)
{
    const float dx = farthest(brush, rect.x, rect.width, brush->to_x);
    const float dz = farthest(brush, rect.z, rect.depth, brush->to_z);
    return brush->radius > 0 && sqrtf(dx * dx + dz * dz) <= brush->solid;
}

struct cell_rect stroke_bounds(const struct stroke *stroke, const struct geometry *geometry)
{
    const struct brush brush = brush_prepare(stroke, geometry);
    return brush_bounds(&brush);
}
