/* Which of a patch's samples may be blended with which. */
#ifndef FOG_RENDER_PATCH_LINKS_H
#define FOG_RENDER_PATCH_LINKS_H

#include "render/patch.h"

enum link {
    LINK_NONE, /* A wall is between them, or it is off the grid. */
    LINK_UNEXPLORED,
    LINK_OPEN,
};

static inline int patch_index(const struct patch *patch, int x, int z)
{
    return z * patch->columns + x;
}

static inline bool patch_holds(const struct patch *patch, int x, int z)
{
    return x >= 0 && x < patch->columns && z >= 0 && z < patch->rows;
}

static inline bool patch_is_explored(const struct patch *patch, int x, int z)
{
    return patch_holds(patch, x, z) &&
           patch->planes->fog[patch_index(patch, x, z)] != CELL_UNEXPLORED;
}

static inline bool patch_has_wall(const struct patch *patch, int x, int z, int bit)
{
    return patch->planes->walls != NULL && patch_holds(patch, x, z) &&
           (patch->planes->walls[patch_index(patch, x, z)] & bit) != 0;
}

/* Whether a thin wall bars one step along X or along Z. */
static inline bool patch_has_line(const struct patch *patch, int x, int z, int dx, int dz)
{
    return patch_has_wall(patch, x + (dx > 0), z + (dz > 0),
                          dx != 0 ? MINIMAP_WALL_LOW_X : MINIMAP_WALL_LOW_Z);
}

static inline enum link patch_link_side(const struct patch *patch, int x, int z, int dx, int dz)
{
    if (!patch_holds(patch, x + dx, z + dz) || patch_has_line(patch, x, z, dx, dz)) {
        return LINK_NONE;
    }
    if (!patch_is_explored(patch, x + dx, z + dz)) {
        return LINK_UNEXPLORED;
    }
    return patch_has_wall(patch, x, z, MINIMAP_SOLID) ==
                   patch_has_wall(patch, x + dx, z + dz, MINIMAP_SOLID)
               ? LINK_OPEN
               : LINK_NONE;
}

/* From an explored sample to itself or a neighbour. A diagonal takes two steps, on known ground. */
static inline enum link patch_link(const struct patch *patch, int x, int z, int dx, int dz)
{
    if (dx == 0 || dz == 0) {
        return dx == dz ? LINK_OPEN : patch_link_side(patch, x, z, dx, dz);
    }
    const enum link link = patch_link_side(patch, x, z, dx, 0) == LINK_OPEN
                               ? patch_link_side(patch, x + dx, z, 0, dz)
                               : LINK_NONE;
    return link == LINK_NONE && patch_link_side(patch, x, z, 0, dz) == LINK_OPEN
               ? patch_link_side(patch, x, z + dz, dx, 0)
               : link;
}

#endif
