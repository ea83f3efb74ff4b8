/* A set of cells within a rectangle of a grid, one bit each: what is in sight. */
#ifndef FOG_GRID_CELL_SET_H
#define FOG_GRID_CELL_SET_H

#include <stddef.h>

#include "base/array.h"
#include "grid/geometry.h"

/*
 * Empty when zeroed. Cell (x, z) is bit (x - rect.x) % 64 of word (x - rect.x) / 64 of row
 * z - rect.z. Bits past the rectangle's width are 0.
 */
struct cell_set {
    struct cell_rect rect;
    uint32_t row_words;
    ARRAY(uint64_t) words;
};

/* Cells whose indices, x + z * cells_x, follow one another. */
struct cell_run {
    uint32_t first;
    uint32_t count;
};

/* Empty when zeroed. Its owner frees `items`. */
struct cell_runs {
    struct cell_run *items;
    size_t count;
    size_t capacity;
};

/* Makes it an empty set over the rectangle, in the memory that it has if that will do. */
FOG_MUST_USE enum fog_status cell_set_reset(struct cell_set *set, struct cell_rect rect);
void cell_set_free(struct cell_set *set);

static inline uint64_t *cell_set_row(const struct cell_set *set, uint32_t z)
{
    return set->words.items + (size_t)(z - set->rect.z) * set->row_words;
}

/* False outside its rectangle. */
static inline bool cell_set_has(const struct cell_set *set, struct cell cell)
{
    const uint32_t column = cell.x - set->rect.x;
    return column < set->rect.width && cell.z - set->rect.z < set->rect.depth &&
           (cell_set_row(set, cell.z)[column / 64] >> column % 64 & 1) != 0;
}

/* Adds `count` cells from this one along X, all of them in its rectangle. */
void cell_set_add_run(struct cell_set *set, struct cell first, uint32_t count);

/* Adds those of the other's cells that are in its rectangle. */
void cell_set_unite(struct cell_set *set, const struct cell_set *other);

/* Keeps only the cells whose dx * dx + dz * dz from the centre is at most this. */
void cell_set_keep_disc(struct cell_set *set, struct cell centre, uint32_t radius_squared);

uint64_t cell_set_count(const struct cell_set *set);

/* Appends its cells as runs, rising, none of which goes past the end of a row. */
FOG_MUST_USE enum fog_status cell_set_list(const struct cell_set *set, uint32_t cells_x,
                                           struct cell_runs *runs);

/* Sorts the runs, and joins those of one row that meet or overlap. */
void cell_runs_merge(struct cell_runs *runs, uint32_t cells_x);

#endif
