/*
 * Walls given in metres, and the pieces that they come to on a grid.
 *
 * A centre that is exactly on a line or a block's side counts as a hair farther along X, and a far
 * smaller hair farther along Z. The grid's own rim has no thin walls.
 */
#ifndef FOG_SIGHT_BARRIER_H
#define FOG_SIGHT_BARRIER_H

#include "sight/walls.h"

enum {
    LIMIT_BARRIER_SIDE_CELLS = 512
};

/* The numbers are stored. */
enum barrier_kind {
    BARRIER_BLOCK = 0, /* Solid: the cells whose centres are in a rectangle. */
    BARRIER_LINE = 1,  /* Thin: the edge between each two neighbours whose centres it parts. */
};

/* In world metres: two opposite corners, or two ends. Lines that share an end leave no gap. */
struct barrier {
    enum barrier_kind kind;
    float from_x;
    float from_z;
    float to_x;
    float to_z;
};

/* Refuses what is not finite, is past the limit, or comes to no piece. */
FOG_MUST_USE enum fog_status barrier_check(const struct barrier *barrier,
                                           const struct geometry *geometry,
                                           struct fog_error *error);

/* Holds the cell of each piece that raising or breaching it changes. */
struct cell_rect barrier_bounds(const struct barrier *barrier, const struct geometry *geometry);

/* Appends its pieces that are on the grid. It need only be finite. */
FOG_MUST_USE enum fog_status barrier_list(const struct barrier *barrier,
                                          const struct geometry *geometry,
                                          struct wall_pieces *pieces);

/*
 * Adds its pieces or, as a breach, takes them away, but only those whose cell is in `clip`. A block
 * that is a breach also takes the thin walls whose middles are in its rectangle or on its sides.
 */
FOG_MUST_USE enum fog_status barrier_apply(const struct barrier *barrier,
                                           const struct geometry *geometry, bool is_breach,
                                           struct cell_rect clip, struct walls *walls);

#endif
