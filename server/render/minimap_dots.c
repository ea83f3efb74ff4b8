/* Characters, as dots with a dark rim that sets them off from light ground. */
#include <math.h>

#include "render/minimap.h"

/* In pixels. In a picture as small as a terminal, a dot is just its own pixel. */
static double dot_radius(const struct picture_frame *frame)
{
    const double side = fmax(frame->width, frame->height);
    return fmin(fmax(side / 240, 0.3 * frame->scale), side / 80);
}

static float share_within(double radius, double distance)
{
    return (float)fmin(fmax(radius + 0.5 - distance, 0), 1);
}

/* Like all else a dot stops at unexplored cells, and so at walls, unless cells are too small. */
static bool may_cover(const struct picture_frame *frame, struct minimap_dot dot, uint32_t column,
                      uint32_t row, uint8_t mark)
{
    if (mark != MARK_UNEXPLORED) {
        return mark != MARK_CHARACTER;
    }
    return frame->step > 1 || (floor(frame_x(frame, column)) == floor(dot.x) &&
                               floor(frame_z(frame, row)) == floor(dot.z));
}

static void draw_dot(const struct minimap *minimap, const struct minimap_band *band,
                     struct minimap_dot dot)
{
    const struct picture_frame *frame = &minimap->frame;
    const double radius = dot_radius(frame);
    const double rim = radius * 1.3 + 0.7;
    const double x = (dot.x - frame->x) * frame->scale;
    const double up = (dot.z - frame->z) * frame->scale;
    const double y = frame->height - up;
    const double left = fmax(floor(x - rim - 1), 0);
    const double right = fmin(ceil(x + rim + 1), frame->width);
    const double top = fmax(floor(y - rim - 1), band->first_row);
    const double bottom = fmin(ceil(y + rim + 1), band->first_row + band->rows);
    if (left >= right || top >= bottom) {
        return;
    }
    for (uint32_t row = (uint32_t)top; row < (uint32_t)bottom; row++) {
        for (uint32_t column = (uint32_t)left; column < (uint32_t)right; column++) {
            const size_t at = (size_t)(row - band->first_row) * frame->width + column;
            const double distance = hypot(column + 0.5 - x, row + 0.5 - y);
            if (column == floor(x) && frame->height - 1 - row == floor(up)) {
                band->pixels[at] = oklab_to_pixel(minimap->character);
                band->marks[at] = MARK_CHARACTER;
            } else if (may_cover(frame, dot, column, row, band->marks[at])) {
                const struct oklab under =
                    oklab_mix(oklab_from_pixel(band->pixels[at]), minimap->unexplored,
                              0.6F * share_within(rim, distance));
                band->pixels[at] = oklab_to_pixel(
                    oklab_mix(under, minimap->character, share_within(radius, distance)));
            }
        }
    }
}

void minimap_draw_dots(const struct minimap *minimap, const struct minimap_band *band)
{
    for (size_t i = 0; i < minimap->dot_count; i++) {
        draw_dot(minimap, band, minimap->dots[i]);
    }
}
