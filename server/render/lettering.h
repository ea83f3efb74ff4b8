/* Boxes and text, drawn into one row of a picture at a time. What misses the row is skipped. */
#ifndef FOG_RENDER_LETTERING_H
#define FOG_RENDER_LETTERING_H

#include "render/shade.h"

enum {
    LETTER_HEIGHT = 7 /* Of a capital, in dots. Tails hang two more below. */
};

struct pen {
    struct pixel *pixels;
    int width;
    int row;
};

void pen_fill(const struct pen *pen, int left, int top, int width, int height, struct pixel colour);

/* `dot` is in pixels. The text is UTF-8: Latin-1 loses its accents, and the rest shows as boxes. */
void pen_write(const struct pen *pen, int left, int top, int dot, struct pixel colour,
               const char *text);

/* In pixels. */
int lettering_width(const char *text, int dot);

#endif
