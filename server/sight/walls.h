/*
 * The walls of one floor: solid cells, and thin walls on the edges between cells.
 *
 * Walls that nobody changes may be shared between threads. An instance changes a fork, which holds
 * only the rows that differ.
 */
#ifndef FOG_SIGHT_WALLS_H
#define FOG_SIGHT_WALLS_H

#include "base/array.h"
#include "grid/geometry.h"

enum {
    LIMIT_WALLED_CELLS = 1 << 28
};

enum wall_kind {
    WALL_SOLID, /* The whole cell. */
    WALL_LOW_X, /* Its edge towards the least x. */
    WALL_LOW_Z, /* Its edge towards the least z. */
    WALL_KINDS,
};

struct wall_piece {
    struct cell cell;
    enum wall_kind kind;
};

/* Empty when zeroed. Its owner frees `items`. */
struct wall_pieces {
    struct wall_piece *items;
    size_t count;
    size_t capacity;
};

struct walls {
    uint32_t cells_x;
    uint32_t cells_z;
    uint32_t row_words; /* Of one kind, with a word of zeros to spare after the last cell's. */
    bool has_thin;      /* False only if there is no thin wall. */
    const struct walls *base; /* A fork's; else NULL. */
    uint64_t **rows;          /* For each z, the words of each kind in turn. Rows may be shared. */
    uint64_t *zeros; /* The row that all those with no piece share. A fork borrows its base's. */
};

/* With none. NULL if out of memory. */
struct walls *walls_create(const struct geometry *geometry);

/* The same as `base`, which must outlive it and not change. NULL if out of memory. */
struct walls *walls_fork(const struct walls *base);

/* Allows NULL. */
void walls_destroy(struct walls *walls);

/* Cell x is bit x % 64 of word x / 64. */
static inline const uint64_t *walls_row(const struct walls *walls, enum wall_kind kind, uint32_t z)
{
    return walls->rows[z] + (size_t)kind * walls->row_words;
}

/* The cell must be on the grid, here and below. */
static inline bool walls_have(const struct walls *walls, enum wall_kind kind, struct cell cell)
{
    return (walls_row(walls, kind, cell.z)[cell.x / 64] >> cell.x % 64 & 1) != 0;
}

FOG_MUST_USE enum fog_status walls_set(struct walls *walls, struct wall_piece piece, bool is_there);

/* Sets `count` pieces of one kind, from this one along X. */
FOG_MUST_USE enum fog_status walls_set_run(struct walls *walls, struct wall_piece first,
                                           uint32_t count, bool is_there);

/* Makes a fork's pieces in the rectangle those of its base again. */
void walls_revert(struct walls *fork, struct cell_rect rect);

/* Whether any cell of the rectangle has a piece. */
bool walls_are_within(const struct walls *walls, struct cell_rect rect);

#endif
