/* The island: its relief and places, the ways between them, and the files that describe it. */
#ifndef FOG_DEMO_ISLAND_H
#define FOG_DEMO_ISLAND_H

#include <stdbool.h>
#include <stdio.h>

#include "base/random.h"
#include "demo/point.h"

enum {
    ISLAND_METRES = 1024,
    ISLAND_CELLS = 512,
    ISLAND_PLACES = 12,
    ISLAND_SUN_AZIMUTH = 300,
    ISLAND_SUN_ELEVATION = 22,
};

/* A value at each corner of each cell, by Z and then X. */
struct relief {
    float at[ISLAND_CELLS + 1][ISLAND_CELLS + 1];
};

struct place {
    const char *id, *name, *kind;
    struct point at;
    float height;
    int xp;
    int road_to; /* An earlier place. */
};

struct island {
    uint32_t seed;
    struct relief ground; /* The sea is at 0, and this goes on below it. */
    struct place places[ISLAND_PLACES];
};

float relief_at(const struct relief *relief, struct point at);

/* The rise for each metre along X, and along Z. */
struct point relief_slope(const struct relief *relief, struct point at);
float relief_steepness(const struct relief *relief, struct point at);

void island_raise(struct island *island, uint32_t seed);

/* Writes the island's files, and its part of the config. */
void island_write(uint32_t seed, FILE *config);

#endif
