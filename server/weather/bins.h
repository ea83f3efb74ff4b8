/*
 * Finds which of many rectangles meet another, at a cost that follows those nearby.
 *
 * Each is filed once, by its least corner, in a grid whose bins are at least as large as it is. So
 * moving one takes constant time, whatever its size.
 */
#ifndef FOG_WEATHER_BINS_H
#define FOG_WEATHER_BINS_H

#include "base/table.h"
#include "grid/geometry.h"

enum {
    BINS_LEVELS = 12
};

/* Part of what is filed. In no bin when zeroed. */
struct binned {
    uint64_t key; /* Its owner's name for it. */
    struct cell_rect bounds;
    uint64_t bin;
    struct binned *next;
    struct binned *previous;
};

/* Empty when zeroed. */
struct bins {
    struct table levels[BINS_LEVELS]; /* Of each bin's first item. */
};

/* Files or moves an item. On failure it stays as it was. */
FOG_MUST_USE enum fog_status bins_put(struct bins *bins, struct binned *item,
                                      struct cell_rect bounds);
void bins_remove(struct bins *bins, struct binned *item);

/* Visits, in no set order, those that meet the rectangle. False if a visitor was, which ends it. */
typedef bool bins_visitor(void *context, struct binned *item);
bool bins_visit(const struct bins *bins, struct cell_rect rect, bins_visitor *visit, void *context);

bool bins_have_any(const struct bins *bins, struct cell_rect rect);

void bins_free(struct bins *bins);

#endif
