/* Colours in Björn Ottosson's OKLab, where equal steps look equal and mixes keep their hue. */
#ifndef FOG_RENDER_OKLAB_H
#define FOG_RENDER_OKLAB_H

#include "render/shade.h"

struct oklab {
    float lightness; /* From 0 to 1. */
    float a;         /* Green to red. */
    float b;         /* Blue to yellow. */
};

/* Pixels are sRGB. One that is made is opaque, and clipped to what sRGB can show. */
struct oklab oklab_from_pixel(struct pixel pixel);
struct pixel oklab_to_pixel(struct oklab colour);

static inline struct oklab oklab_mix(struct oklab from, struct oklab to, float share)
{
    return (struct oklab){from.lightness + (to.lightness - from.lightness) * share,
                          from.a + (to.a - from.a) * share, from.b + (to.b - from.b) * share};
}

/* The colour at `place`, from 0 to 1, along two or more evenly spaced stops. */
struct oklab oklab_along(const struct oklab *stops, size_t count, float place);

#endif
