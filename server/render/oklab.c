#include "render/oklab.h"

#include <math.h>

#include "base/array.h"
#include "base/srgb.h"

static float cube(float value)
{
    return value * value * value;
}

struct oklab oklab_from_pixel(struct pixel pixel)
{
    const float red = srgb_decode(pixel.red);
    const float green = srgb_decode(pixel.green);
    const float blue = srgb_decode(pixel.blue);
    const float l = cbrtf(0.4122214708F * red + 0.5363325363F * green + 0.0514459929F * blue);
    const float m = cbrtf(0.2119034982F * red + 0.6806995451F * green + 0.1073969566F * blue);
    const float s = cbrtf(0.0883024619F * red + 0.2817188376F * green + 0.6299787005F * blue);
    return (struct oklab){0.2104542553F * l + 0.7936177850F * m - 0.0040720468F * s,
                          1.9779984951F * l - 2.4285922050F * m + 0.4505937099F * s,
                          0.0259040371F * l + 0.7827717662F * m - 0.8086757660F * s};
}

struct pixel oklab_to_pixel(struct oklab colour)
{
    const float l = cube(colour.lightness + 0.3963377774F * colour.a + 0.2158037573F * colour.b);
    const float m = cube(colour.lightness - 0.1055613458F * colour.a - 0.0638541728F * colour.b);
    const float s = cube(colour.lightness - 0.0894841775F * colour.a - 1.2914855480F * colour.b);
    return (struct pixel){srgb_encode(4.0767416621F * l - 3.3077115913F * m + 0.2309699292F * s),
                          srgb_encode(-1.2684380046F * l + 2.6097574011F * m - 0.3413193965F * s),
                          srgb_encode(-0.0041960863F * l - 0.7034186147F * m + 1.7076147010F * s),
                          255};
}

struct oklab oklab_along(const struct oklab *stops, size_t count, float place)
{
    const float at = fminf(fmaxf(place, 0), 1) * (float)(count - 1);
    const size_t below = MIN_OF((size_t)at, count - 2);
    return oklab_mix(stops[below], stops[below + 1], at - (float)below);
}
