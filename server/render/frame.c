#include "render/frame.h"

#include <math.h>

#include "base/array.h"
#include "base/limits.h"

enum {
    USUAL_SIDE_PIXELS = 1024,
    USUAL_MOST_SCALE = 64,
};

struct extent extent_of_scene(const struct geometry *geometry)
{
    const double size = geometry->cell_size;
    return (struct extent){0, 0, fmin(geometry->width / size, geometry->cells_x),
                           fmin(geometry->depth / size, geometry->cells_z)};
}

struct extent extent_of_metres(const struct geometry *geometry, double x, double z, double width,
                               double depth)
{
    const double size = geometry->cell_size;
    return (struct extent){(x - geometry->min_x) / size, (z - geometry->min_z) / size, width / size,
                           depth / size};
}

double extent_fit(struct extent extent, uint32_t width, uint32_t height)
{
    const double most = fmin(width / extent.width, height / extent.depth);
    return most >= 1 ? floor(most) : 1 / ceil(1 / most);
}

/* Detail is given up only when the picture would be over twice the usual size. */
double extent_usual_scale(struct extent extent)
{
    const double scale = extent_fit(extent, USUAL_SIDE_PIXELS, USUAL_SIDE_PIXELS);
    return scale >= 2 ? fmin(scale, USUAL_MOST_SCALE)
                      : extent_fit(extent, 2 * USUAL_SIDE_PIXELS, 2 * USUAL_SIDE_PIXELS);
}

enum fog_status frame_make(struct picture_frame *frame, const struct geometry *geometry,
                           struct extent extent, double scale, struct fog_error *error)
{
    const struct extent scene = extent_of_scene(geometry);
    if (extent.x >= scene.width || extent.x + extent.width <= 0 || extent.z >= scene.depth ||
        extent.z + extent.depth <= 0) {
        return error_fail(error, FOG_INVALID,
                          "the crop misses the scene, whose X is %g to %g and Z %g to %g",
                          geometry->min_x, geometry->min_x + geometry->width, geometry->min_z,
                          geometry->min_z + geometry->depth);
    }
    /* One cell in a million is slack for a scale such as 1/3, which no double holds. */
    const double step = fmax(ceil(1 / scale - 1e-6), 1);
    if (step > LIMIT_SCENE_SIDE_CELLS) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "a pixel would span more than %d cells; raise the scale, or crop closer",
                          LIMIT_SCENE_SIDE_CELLS);
    }
    const double width = fmax(round(extent.width * scale), 1);
    const double height = fmax(round(extent.depth * scale), 1);
    if (fmax(width, height) > FRAME_MOST_SIDE_PIXELS || width * height > FRAME_MOST_PIXELS) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "the picture would be %.8g by %.8g pixels, past the limit of %d a side "
                          "and %d in all; lower the scale, or crop it",
                          width, height, FRAME_MOST_SIDE_PIXELS, FRAME_MOST_PIXELS);
    }
    *frame = (struct picture_frame){*geometry,      extent.x,        extent.z,        scale,
                                    (uint32_t)step, (uint32_t)width, (uint32_t)height};
    return FOG_OK;
}

struct extent frame_extent(const struct picture_frame *frame, struct pixel_rect pixels)
{
    return (struct extent){frame->x + pixels.column / frame->scale,
                           frame->z + (frame->height - pixels.row - pixels.height) / frame->scale,
                           pixels.width / frame->scale, pixels.height / frame->scale};
}

static bool is_within(double value, double end)
{
    return value >= 0 && value < end;
}

struct pixel_rect frame_clip(const struct picture_frame *frame, struct pixel_rect pixels)
{
    const struct extent scene = extent_of_scene(&frame->geometry);
    struct pixel_rect inside = {0};
    for (uint32_t column = pixels.column + pixels.width; column-- > pixels.column;) {
        if (is_within(frame_x(frame, column), scene.width)) {
            inside.column = column;
            inside.width++;
        }
    }
    for (uint32_t row = pixels.row + pixels.height; row-- > pixels.row;) {
        if (is_within(frame_z(frame, row), scene.depth)) {
            inside.row = row;
            inside.height++;
        }
    }
    return inside.width > 0 && inside.height > 0 ? inside : (struct pixel_rect){0};
}

struct cell_rect frame_cells(const struct picture_frame *frame, struct pixel_rect pixels,
                             uint32_t margin)
{
    const uint32_t step = frame->step;
    const uint32_t left = (uint32_t)frame_x(frame, pixels.column) / step;
    const uint32_t right = (uint32_t)frame_x(frame, pixels.column + pixels.width - 1) / step;
    const uint32_t bottom = (uint32_t)frame_z(frame, pixels.row + pixels.height - 1) / step;
    const uint32_t top = (uint32_t)frame_z(frame, pixels.row) / step;
    const uint32_t x = left - MIN_OF(left, margin);
    const uint32_t z = bottom - MIN_OF(bottom, margin);
    const struct cell_rect wanted = {x * step, z * step, (right + 1 + margin - x) * step,
                                     (top + 1 + margin - z) * step};
    return cell_rect_intersection(wanted, geometry_rect(&frame->geometry));
}
