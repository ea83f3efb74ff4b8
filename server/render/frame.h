/* Where a picture's pixels lie on a scene's grid. +Z is up, so row 0 has the greatest Z. */
#ifndef FOG_RENDER_FRAME_H
#define FOG_RENDER_FRAME_H

#include "grid/geometry.h"

enum {
    FRAME_MOST_SIDE_PIXELS = 16384,
    FRAME_MOST_PIXELS = 8192 * 8192,
};

/* In cells from the grid's least corner. It may be fractional, and reach off the grid. */
struct extent {
    double x;
    double z;
    double width;
    double depth;
};

struct pixel_rect {
    uint32_t column;
    uint32_t row;
    uint32_t width;
    uint32_t height;
};

struct picture_frame {
    struct geometry geometry;
    double x; /* The bottom left corner, in cells. */
    double z;
    double scale;  /* Pixels along a cell. */
    uint32_t step; /* Cells along a sample: the fewest that fill a pixel. */
    uint32_t width;
    uint32_t height;
};

/* The scene's rectangle, which may end part of the way through its last cells. */
struct extent extent_of_scene(const struct geometry *geometry);
struct extent extent_of_metres(const struct geometry *geometry, double x, double z, double width,
                               double depth);

/* The greatest scale that fits, rounded down to whole pixels a cell or whole cells a pixel. */
double extent_fit(struct extent extent, uint32_t width, uint32_t height);

/* For a file whose scale nobody has chosen. */
double extent_usual_scale(struct extent extent);

/* Refuses an extent that misses the scene, and a picture past the limits. */
FOG_MUST_USE enum fog_status frame_make(struct picture_frame *frame,
                                        const struct geometry *geometry, struct extent extent,
                                        double scale, struct fog_error *error);

struct extent frame_extent(const struct picture_frame *frame, struct pixel_rect pixels);

/* Those of the pixels whose centres are in the scene. Empty when its width is 0. */
struct pixel_rect frame_clip(const struct picture_frame *frame, struct pixel_rect pixels);

/* The cells under clipped pixels, and `margin` samples around them. It starts on a whole sample. */
struct cell_rect frame_cells(const struct picture_frame *frame, struct pixel_rect pixels,
                             uint32_t margin);

/* The centre of a pixel, in cells. */
static inline double frame_x(const struct picture_frame *frame, uint32_t column)
{
    return frame->x + (column + 0.5) / frame->scale;
}

static inline double frame_z(const struct picture_frame *frame, uint32_t row)
{
    return frame->z + (frame->height - row - 0.5) / frame->scale;
}

#endif
