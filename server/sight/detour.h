/*
 * The shortest way round walls, by A* over the corners of cells. Private to sight/.
 *
 * A taut path turns only at corners, so one along cells' sides and diagonals is at most
 * DETOUR_MOST_EXCESS times as long. A path through cells' centres has no such bound: it swings wide
 * at every turn.
 */
#ifndef FOG_SIGHT_DETOUR_H
#define FOG_SIGHT_DETOUR_H

#include "sight/walls.h"

#define DETOUR_MOST_EXCESS 1.0824 /* 1 / cos(22.5 degrees), rounded up. */

/*
 * In cells, from any corner of one open cell to any of another. INFINITY if that is more than
 * `most`, or is not found among WAY_MOST_CELLS corners. Adds those that it came upon to `*work`.
 */
double detour_measure(const struct walls *walls, struct cell from, struct cell to, double most,
                      uint64_t *work);

#endif
