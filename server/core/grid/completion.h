/* How much of the ground that can be reached has been discovered, and where the rest is. */
#ifndef FOG_GRID_COMPLETION_H
#define FOG_GRID_COMPLETION_H

#include "grid/area.h"

/* Which cells are explorable. Once built it never changes, so threads may share it. */
struct mask;

/* With no cell explorable. NULL if out of memory. */
struct mask *mask_create(const struct geometry *geometry);
void mask_destroy(struct mask *mask);

/* Marks `count` cells explorable, from this one along X. */
FOG_MUST_USE enum fog_status mask_add_run(struct mask *mask, struct cell first, uint32_t count);

/* Everywhere below, a NULL mask has every cell explorable. */

/* The cell must be on the grid. */
bool mask_has(const struct mask *mask, struct cell cell);

uint64_t completion_count_explorable(const struct geometry *geometry, const struct mask *mask,
                                     const struct area *area);
uint64_t completion_count_discovered(const struct grid *grid, const struct mask *mask,
                                     const struct area *area);

/* Explorable cells that are not discovered, joined by their sides. */
struct remnant {
    uint64_t cells;
    struct cell_rect bounds;
    struct cell inside; /* One of its cells, near its middle. */
};

/* Finds up to `*count` of the largest, in falling order, and how many there are in all. */
FOG_MUST_USE enum fog_status completion_find_remnants(const struct grid *grid,
                                                      const struct mask *mask,
                                                      const struct area *area,
                                                      struct remnant *largest, size_t *count,
                                                      uint64_t *total, struct fog_error *error);

#endif
