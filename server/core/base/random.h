/* Repeatable pseudo-random numbers (SplitMix64), for tests, simulations and jitter. Not secret. */
#ifndef FOG_BASE_RANDOM_H
#define FOG_BASE_RANDOM_H

#include <stdint.h>

struct random {
    uint64_t state; /* Any seed will do. */
};

static inline uint64_t random_next(struct random *random)
{
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

static inline uint32_t random_below(struct random *random, uint32_t bound)
{
    return (uint32_t)(((random_next(random) >> 32) * bound) >> 32);
}

static inline float random_between(struct random *random, float low, float high)
{
    return low + (high - low) * ((float)(random_next(random) >> 40) * 0x1p-24F);
}

#endif
