/* A picture with its halvings, so that any part can be drawn at any size for the same work. */
#ifndef FOG_RULES_PYRAMID_H
#define FOG_RULES_PYRAMID_H

#include <stddef.h>
#include <stdint.h>

enum {
    LIMIT_PYRAMID_PIXELS = 1 << 26,
    PYRAMID_MOST_LEVELS = 27,
};

/* One allocation, for free(). Once it is complete it never changes, so threads may share it. */
struct pyramid {
    double cells_x; /* The ground that it covers. */
    double cells_z;
    uint32_t level_count;
    struct pyramid_level {
        uint32_t width;
        uint32_t depth;
        uint8_t *rgb; /* sRGB, row by row from the least z. */
    } levels[PYRAMID_MOST_LEVELS];
    uint8_t bytes[];
};

/* The caller sets the ground, fills the first level and completes it. NULL if out of memory. */
struct pyramid *pyramid_create(uint32_t width, uint32_t depth);
void pyramid_complete(struct pyramid *pyramid);

/* Finite, in cells, and with sides above 0. */
struct pyramid_crop {
    double x;
    double z;
    double width;
    double depth;
    uint32_t columns;
    uint32_t rows;
};

/* Averages where it shrinks and blends where it enlarges. Past its edge, the edge is repeated. */
void pyramid_draw(const struct pyramid *pyramid, const struct pyramid_crop *crop, uint8_t *rgb);

#endif
