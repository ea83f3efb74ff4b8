/*
 * Simulated explorers, who wander over a whole scene at 6 m/s. The same seed gives the same paths.
 *
 * Each walks straight to a random place, then picks another, so that a step costs two additions.
 * Among walls the places are the centres of cells in plain view, and a step may turn a corner.
 */
#ifndef FOG_FOGLOAD_WALK_H
#define FOG_FOGLOAD_WALK_H

#include <stddef.h>
#include <stdint.h>

enum {
    WALK_METRES_PER_SECOND = 6
};

struct ground;

struct walk_options {
    float min_x;
    float min_z;
    float width;
    float depth;
    size_t walkers;
    double rate_hz; /* Steps in a simulated second. */
    uint64_t seed;
    const struct ground *ground; /* Borrowed. NULL if there are no walls. */
};

struct walk_position {
    float x;
    float z;
};

struct walk;

/* NULL if out of memory. */
struct walk *walk_create(const struct walk_options *options);
void walk_destroy(struct walk *walk);

/* Moves one walker, counted from 0, on by a step. No walker's path depends on another's. */
struct walk_position walk_step(struct walk *walk, size_t walker);

/* Puts a walker somewhere, from where it sets out afresh. */
void walk_place(struct walk *walk, size_t walker, struct walk_position position);

#endif
