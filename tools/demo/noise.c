#include "demo/noise.h"

#include <math.h>

#include "base/random.h"

static uint64_t hash(uint32_t seed, int x, int z)
{
    struct random random = {((uint64_t)(uint32_t)x << 32 | (uint32_t)z) + seed * 0x51ed270b9f3dULL};
    return random_next(&random);
}

float noise_speck(uint32_t seed, int x, int z)
{
    return (float)(hash(seed, x, z) & 0xffff) / 32768 - 1;
}

/* The height at (x, z) of a randomly tilted plane through a corner of the lattice. */
static float tilt(uint32_t seed, int corner_x, int corner_z, float x, float z)
{
    const uint64_t bits = hash(seed, corner_x, corner_z);
    return ((float)(bits & 0xff) / 64 - 2) * (x - (float)corner_x) +
           ((float)(bits >> 8 & 0xff) / 64 - 2) * (z - (float)corner_z);
}

static float octave(uint32_t seed, float x, float z)
{
    const int i = (int)floorf(x);
    const int j = (int)floorf(z);
    const float east = ease(0, 1, x - (float)i);
    return mix(mix(tilt(seed, i, j, x, z), tilt(seed, i + 1, j, x, z), east),
               mix(tilt(seed, i, j + 1, x, z), tilt(seed, i + 1, j + 1, x, z), east),
               ease(0, 1, z - (float)j));
}

/* Each octave is turned as well as halved, so that the lattices never line up. */
static void refine(float *x, float *z)
{
    const float turned_x = 1.6F * *x - 1.2F * *z;
    *z = 1.2F * *x + 1.6F * *z + 0.37F;
    *x = turned_x + 0.71F;
}

float noise_clouds(uint32_t seed, float x, float z, int octaves)
{
    float sum = 0;
    float weight = 1;
    for (int i = 0; i < octaves; i++) {
        sum += weight * octave(seed, x, z);
        weight /= 2;
        refine(&x, &z);
    }
    return sum;
}

float noise_ridges(uint32_t seed, float x, float z, int octaves)
{
    float sum = 0;
    float weight = 0.6F;
    for (int i = 0; i < octaves; i++) {
        const float crest = 1 - fminf(fabsf(octave(seed, x, z)) * 1.3F, 1);
        sum += weight * crest * crest;
        weight *= 0.2F + 0.32F * crest;
        refine(&x, &z);
    }
    return sum;
}
