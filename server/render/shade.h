/* Rows of fog, turned into rows of RGBA pixels. */
#ifndef FOG_RENDER_SHADE_H
#define FOG_RENDER_SHADE_H

#include <stddef.h>
#include <stdint.h>

struct pixel {
    uint8_t red;
    uint8_t green;
    uint8_t blue;
    uint8_t alpha;
};

/* White, with the fog as its alpha, for a game to tint and lay over its map. */
void shade_texture_row(const uint8_t *cells, size_t count, struct pixel *pixels);

#endif
