/* An overhead picture, painted in metres with soft-edged shapes. */
#ifndef FOG_DEMO_CANVAS_H
#define FOG_DEMO_CANVAS_H

#include <stdint.h>

#include "demo/point.h"

/* Each from 0 to 255. */
struct paint {
    float red, green, blue;
};

struct canvas {
    int columns, rows;
    float pixels_per_metre;
    uint8_t (*pixels)[3];
};

/* A rectangle with rounded corners, about its centre. With no width or depth it is a disc. */
struct figure {
    struct point centre;
    float width, depth;
    float radius; /* Added on every side. */
    float turn;   /* In radians. */
    float blur;   /* The width of its edge, if more than a pixel. */
};

/* From 0xRRGGBB. */
struct paint paint_of(uint32_t colour);
struct paint paint_mix(struct paint from, struct paint to, float share);
struct paint paint_lit(struct paint paint, float light);

/* Calls `paint_at` for the middle of each pixel. */
struct canvas canvas_create(float width, float depth, float pixels_per_metre,
                            struct paint (*paint_at)(const void *context, struct point at),
                            const void *context);

void canvas_draw(struct canvas *canvas, struct figure figure, struct paint paint, float opacity);

/* Draws it as a thing of that height: with a shadow, and its edge lit from the west. */
void canvas_stand(struct canvas *canvas, struct figure figure, struct paint paint, float height);

/* Writes it as a PNG, and frees it. */
void canvas_finish(struct canvas *canvas, const char *name);

#endif
