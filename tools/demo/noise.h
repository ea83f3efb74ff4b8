/* Smooth seeded noise, and the arithmetic that shapes it. Features are about one unit across. */
#ifndef FOG_DEMO_NOISE_H
#define FOG_DEMO_NOISE_H

#include <stdint.h>

static inline float mix(float from, float to, float share)
{
    return from + (to - from) * share;
}

/* Goes smoothly from 0 at `from` to 1 at `to`, which may be the lesser. */
static inline float ease(float from, float to, float value)
{
    const float share = (value - from) / (to - from);
    return share <= 0 ? 0 : share >= 1 ? 1 : share * share * (3 - 2 * share);
}

/* From -1 to 1, and unrelated to its neighbours. */
float noise_speck(uint32_t seed, int x, int z);

/* About -1 to 1, with finer detail for each octave. */
float noise_clouds(uint32_t seed, float x, float z, int octaves);

/* About 0 to 1: sharp crests, and smooth valleys between them. */
float noise_ridges(uint32_t seed, float x, float z, int octaves);

#endif
