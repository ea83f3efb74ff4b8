/* Getting about among walls. Everywhere here, `walls` may be NULL for none. */
#ifndef FOG_SIGHT_WAY_H
#define FOG_SIGHT_WAY_H

#include "grid/cell_set.h"
#include "sight/walls.h"

enum {
    WAY_MOST_CELLS = 4096 /* That one search visits, each by a corner. */
};

/* In world metres, and finite. */
struct point {
    float x;
    float z;
};

/* Whether there is a thin wall between two cells that share a side. `walls` is not NULL. */
static inline bool way_is_parted(const struct walls *walls, struct cell a, struct cell b)
{
    return walls_have(walls, a.z == b.z ? WALL_LOW_X : WALL_LOW_Z,
                      (struct cell){MAX_OF(a.x, b.x), MAX_OF(a.z, b.z)});
}

/* Whether one may step into a cell from one that shares a side. `walls` is not NULL. */
static inline bool way_can_step(const struct walls *walls, struct cell from, struct cell to)
{
    return !walls_have(walls, WALL_SOLID, to) && !way_is_parted(walls, from, to);
}

/*
 * The cell that someone at a point stands in: the nearest on the grid. Walls are coarser than the
 * game's own, so one who is less than a third of a cell into a solid one stands in the open
 * neighbour that is nearest, unless a thin wall parts them.
 */
struct cell way_find_cell(const struct geometry *geometry, const struct walls *walls,
                          struct point point);

/* Whether the line between two cells' centres touches no wall. A solid end is a wall. */
bool way_is_straight(const struct walls *walls, struct cell from, struct cell to);

/*
 * How far one must at least walk between two points, in metres: the straight distance, if no wall
 * is in the way. INFINITY if `to` is in a wall, or no way of at most `most` metres is found. One
 * whom a wall was built on may step straight out of it. Adds the cells that it visited to `*work`.
 *
 * No real path that keeps out of the walls is shorter, nor one that clips the end of one.
 */
double way_measure(const struct geometry *geometry, const struct walls *walls, struct point from,
                   struct point to, double most, uint64_t *work);

/*
 * Adds to `reached` every open cell in its rectangle that can be walked to, within that. It does
 * not go on from cells that are there already, which suits a set that only floods have filled.
 */
FOG_MUST_USE enum fog_status way_flood(struct cell_set *reached, const struct walls *walls,
                                       struct cell from);

#endif
