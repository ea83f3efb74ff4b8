/* A set of visible cells, as runs that neither touch nor leave their row. */
#ifndef FOG_CLIENT_VISIBLE_H
#define FOG_CLIENT_VISIBLE_H

#include <fog.pb-c.h>

#include "base/array.h"
#include "client/c/fog.h"
#include "grid/geometry.h"

/* Empty when zeroed. Its owner frees `runs.items`. */
struct client_visible {
    uint64_t instance;
    uint32_t floor;
    uint32_t cells_x;
    uint64_t cell_count;
    ARRAY(struct fog_run) runs;
};

/* Empties it, and keeps its memory. */
void client_visible_clear(struct client_visible *visible);

/* Checks a part of the set, and adds it after those that came before. */
FOG_MUST_USE enum fog_status client_visible_append(struct client_visible *visible,
                                                   const Fog__Visible *part,
                                                   struct fog_error *error);

bool client_visible_is_same_place(const struct client_visible *a, const struct client_visible *b);

/* Whether the two differ. If so, widens `dirty` to hold the cells that do. */
bool client_visible_compare(const struct client_visible *a, const struct client_visible *b,
                            struct cell_rect *dirty);

/* The first run that ends after this index, or their count if none does. */
size_t client_visible_seek(const struct client_visible *visible, uint64_t index);

#endif
