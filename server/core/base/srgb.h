/* One channel of a colour, between sRGB and linear light. */
#ifndef FOG_BASE_SRGB_H
#define FOG_BASE_SRGB_H

#include <math.h>
#include <stdint.h>

static inline float srgb_decode(uint8_t channel)
{
    const float value = (float)channel / 255;
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

/* Clamps to what sRGB can show. */
static inline uint8_t srgb_encode(float linear)
{
    const float value =
        linear <= 0.0031308F ? linear * 12.92F : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
    return value <= 0 ? 0 : value >= 1 ? 255 : (uint8_t)lrintf(value * 255);
}

#endif
