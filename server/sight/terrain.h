/* The height of the ground in each cell of one floor. It never changes once it is filled in. */
#ifndef FOG_SIGHT_TERRAIN_H
#define FOG_SIGHT_TERRAIN_H

#include <stddef.h>

#include "grid/geometry.h"

enum {
    LIMIT_TERRAIN_CELLS = 1 << 26
};

/* One allocation, for free(). */
struct terrain {
    uint32_t cells_x;
    uint32_t cells_z;
    float lowest;      /* The height, in metres, of level 0. */
    float level_size;  /* In metres. */
    uint16_t levels[]; /* At x + z * cells_x. */
};

/* All at level 0, with level 65,535 at `highest`. NULL if out of memory. */
struct terrain *terrain_create(const struct geometry *geometry, float lowest, float highest);

static inline float terrain_height(const struct terrain *terrain, struct cell cell)
{
    const uint16_t level = terrain->levels[cell.x + (size_t)cell.z * terrain->cells_x];
    return terrain->lowest + (float)level * terrain->level_size;
}

#endif
