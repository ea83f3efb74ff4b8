/*
 * A mirror's fog: a layer for its own map and for each of its groups', and their minimum.
 *
 * The minimum is kept as a grid, so a query reads one grid and an update costs only its own tiles.
 * It is built anew only when fog may come back. Whatever returns false has run out of memory.
 */
#ifndef FOG_CLIENT_LAYERS_H
#define FOG_CLIENT_LAYERS_H

#include "wire/snapshot.h"

enum {
    LAYER_OWN = 0,
    LAYER_COUNT = 1 + LIMIT_GROUPS,
};

struct client_layer {
    int64_t group; /* 0 for the own layer, and for one that is not in use. */
    uint64_t epoch;
    uint64_t revision;
    struct grid *planes[PLANE_COUNT];
};

struct client_layers {
    struct geometry geometry;
    struct client_layer items[LAYER_COUNT];
    struct grid *joint;   /* Every plane. NULL while only the own walked one has ground. */
    struct grid *reveals; /* What is only drawn. NULL, as is `drawn`, while there is none. */
    struct grid *drawn;   /* Every plane and the reveals. */
    struct cell_rect reveals_rect;
};

/* With these tiles in the own layer. NULL if out of memory. */
struct client_layers *client_layers_create(const struct geometry *geometry,
                                           const struct tiles planes[PLANE_COUNT]);
void client_layers_destroy(struct client_layers *layers);

const struct grid *client_layers_signed(const struct client_layers *layers);
const struct grid *client_layers_shown(const struct client_layers *layers);

/* These two widen `dirty` to hold what they change in the grid shown. A merge may be repeated. */
bool client_layers_merge(struct client_layers *layers, size_t layer,
                         const struct tiles planes[PLANE_COUNT], struct cell_rect *dirty);

/* All or nothing. With NULL, a group's layer goes out of use. */
bool client_layers_replace(struct client_layers *layers, size_t layer,
                           const struct tiles planes[PLANE_COUNT], struct cell_rect *dirty);

/* Between these two, `reveals` and `drawn` are there to be drawn on alike. */
bool client_layers_start_drawing(struct client_layers *layers);
void client_layers_stop_drawing(struct client_layers *layers, struct cell_rect *dirty);

#endif
