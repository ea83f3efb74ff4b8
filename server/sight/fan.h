/*
 * Carries one number outward from an eye along every ray at once, in time that follows the cells.
 *
 * A fan is an eighth of the disc. Its cell (ring, aside) is `ring` cells from the eye along one
 * axis and `aside` along the other, with aside <= ring. The ray to it passes between two cells of
 * the ring before, its parents, and it inherits a blend of their numbers. The caller then puts the
 * cell's own part in:
 *
 *     for (int octant = 0; octant < FAN_OCTANTS; octant++) {
 *         fan_open(&fan, rect, eye, octant, 0);
 *         while (fan_advance(&fan)) {
 *             for (uint32_t aside = 0; aside < fan.width; aside++) {
 *                 fan_numbers(&fan)[aside] += density(fan_cell(&fan, aside));
 *
 * A cell on an axis or a diagonal is in two fans, and inherits the same in both.
 */
#ifndef FOG_SIGHT_FAN_H
#define FOG_SIGHT_FAN_H

#include <string.h>

#include "sight/field.h"

enum {
    FAN_OCTANTS = 8,
    FAN_LANES = 4,
};

typedef float fan_lanes __attribute__((vector_size(FAN_LANES * sizeof(float))));

struct fan_step {
    int32_t x;
    int32_t z;
};

struct fan {
    struct eye eye;
    struct fan_step outward;
    struct fan_step sideways;
    uint32_t last_ring;
    uint32_t most_aside; /* That the rectangle and the reach allow. */
    uint32_t ring;
    uint32_t width; /* The ring's cells. */
    float padded[1 + FIELD_MOST_REACH_CELLS + FAN_LANES];
};

/* The ring's, by `aside`. They must stay finite. Whole lanes may be read and written. */
static inline float *fan_numbers(struct fan *fan)
{
    return fan->padded + 1;
}

static inline struct cell fan_cell(const struct fan *fan, uint32_t aside)
{
    return (struct cell){
        fan->eye.cell.x + fan->ring * (uint32_t)fan->outward.x + aside * (uint32_t)fan->sideways.x,
        fan->eye.cell.z + fan->ring * (uint32_t)fan->outward.z + aside * (uint32_t)fan->sideways.z,
    };
}

/* How many steps there are from a cell to the edge of the rectangle. */
static inline uint32_t fan_room(struct cell_rect rect, struct cell cell, struct fan_step step)
{
    if (step.x != 0) {
        return step.x < 0 ? cell.x - rect.x : rect.x + rect.width - 1 - cell.x;
    }
    return step.z < 0 ? cell.z - rect.z : rect.z + rect.depth - 1 - cell.z;
}

/* The rectangle is that of the eye's field. The first ring inherits `at_eye`. */
static inline void fan_open(struct fan *fan, struct cell_rect rect, struct eye eye, int octant,
                            float at_eye)
{
    const struct fan_step along_x = {octant & 1 ? -1 : 1, 0};
    const struct fan_step along_z = {0, octant & 2 ? -1 : 1};
    fan->eye = eye;
    fan->outward = octant & 4 ? along_z : along_x;
    fan->sideways = octant & 4 ? along_x : along_z;
    fan->last_ring = fan_room(rect, eye.cell, fan->outward);
    fan->most_aside = fan_room(rect, eye.cell, fan->sideways);
    fan->ring = 0;
    fan->width = 1;
    for (uint32_t i = 0; i < 1 + fan->most_aside + FAN_LANES; i++) {
        fan->padded[i] = at_eye;
    }
}

/* Moves to the next ring, if there is one, whose numbers are then what its cells inherit. */
static inline bool fan_advance(struct fan *fan)
{
    if (fan->ring == fan->last_ring) {
        return false;
    }
    const uint32_t ring = ++fan->ring;
    while (ring * ring + fan->most_aside * fan->most_aside > fan->eye.reach_squared) {
        fan->most_aside--;
    }
    fan->width = 1 + (ring < fan->most_aside ? ring : fan->most_aside);

    /* From the far end, so that each parent is read before it is replaced. */
    const float rings = (float)ring;
    for (uint32_t block = (fan->width + FAN_LANES - 1) / FAN_LANES; block-- > 0;) {
        float *numbers = fan_numbers(fan) + block * FAN_LANES;
        const fan_lanes aside = (float)(block * FAN_LANES) + (fan_lanes){0, 1, 2, 3};
        fan_lanes straight;
        fan_lanes diagonal;
        memcpy(&straight, numbers, sizeof straight);
        memcpy(&diagonal, numbers - 1, sizeof diagonal);
        const fan_lanes inherited = (straight * (rings - aside) + diagonal * aside) / rings;
        memcpy(numbers, &inherited, sizeof inherited);
    }
    return true;
}

#endif
