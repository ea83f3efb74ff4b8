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

/* The colours of wholly explored and of unseen ground. Fog between them mixes the two. */
struct shading {
    struct pixel explored;
    struct pixel unexplored;
};

/* White, with the fog as its alpha, for a game to tint and lay over its map. */
extern const struct shading shading_texture;

/* Opaque, for a person: parchment on night blue. */
extern const struct shading shading_picture;

/* Writes `scale` pixels for each of the cells. */
void shade_row(const struct shading *shading, const uint8_t *cells, size_t count, size_t scale,
               struct pixel *pixels);

#endif
