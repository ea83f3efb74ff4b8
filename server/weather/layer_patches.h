/*
 * The inside of a layer: square patches of cells, of which only those that are awake are stepped.
 *
 * A missing patch is all 0. One sleeps once a step has left it as it was, and every later step
 * would too, until something beside it, its walls or its emitters change.
 */
#ifndef FOG_WEATHER_LAYER_PATCHES_H
#define FOG_WEATHER_LAYER_PATCHES_H

#include "base/array.h"
#include "base/list.h"
#include "base/table.h"
#include "weather/layer.h"
#include "weather/layer_kernel.h"

struct patch {
    uint64_t key;
    struct patch *beside[SIDES];
    struct link awake;
    struct link changed; /* Since changes were last taken. */
    struct link unsaved;
    bool is_stored;
    bool knows_walls;
    bool knows_supply;
    uint16_t *shut;        /* A plane, or NULL if every edge is open. */
    struct supply *supply; /* NULL if no emitter reaches it. */
    uint16_t values[PLANE_CELLS];
};

struct patch_keys {
    uint64_t *items;
    size_t count;
    size_t capacity;
};

struct layer {
    const struct geometry *geometry;
    size_t *spare_patches; /* How many more it and its fellows may have. */
    struct table patches;
    struct link awake;
    struct link changed;
    struct link unsaved;
    struct patch_keys wanted; /* To be added at the next step. */
    struct patch_keys gone;   /* Dropped, but still stored. */
    struct table vanished;    /* The keys of those dropped with a change not yet taken. */
    bool is_crowded;          /* It has been refused a patch. */
    size_t feeders;           /* Running emitters that add to it. */
};

/* Never 0, and less than 2 to the 33. */
static inline uint64_t patch_key(struct cell cell)
{
    return UINT64_C(1) << 32 | cell.z / PATCH_SIDE << 16 | cell.x / PATCH_SIDE;
}

static inline struct cell patch_corner(uint64_t key)
{
    return (struct cell){(uint16_t)key * (uint32_t)PATCH_SIDE,
                         (uint16_t)(key >> 16) * (uint32_t)PATCH_SIDE};
}

/* Past the grid's edge, it is a key that no patch has. */
static inline uint64_t patch_key_beside(uint64_t key, enum side side)
{
    const uint64_t stride = side < SIDE_LOW_Z ? 1 : 1 << 16;
    return side % 2 == 0 ? key - stride : key + stride;
}

/* Its cells that are on the grid. */
struct cell_rect patch_rect(const struct geometry *geometry, uint64_t key);

/* Gives the key of each patch that has a cell of the rectangle, after 0 and until 0. */
uint64_t patch_key_after(uint64_t key, struct cell_rect rect);

/* Borrows both. NULL if out of memory. */
struct layer *layer_create(const struct geometry *geometry, size_t *spare_patches);

/* Allows NULL. */
void layer_destroy(struct layer *layer);

/* Visits the patches that there are in a rectangle, until the visitor gives true. Says if it did.
 */
typedef bool patch_visitor(void *context, struct patch *patch);
bool layer_visit(const struct layer *layer, struct cell_rect rect, patch_visitor *visit,
                 void *context);

/* Adds it if it is missing, for which one must be spare. NULL if out of memory. */
struct patch *layer_ensure_patch(struct layer *layer, uint64_t key);

FOG_MUST_USE enum fog_status layer_drop_patch(struct layer *layer, struct patch *patch);

/* Allows a NULL patch. */
static inline void layer_wake_patch(struct layer *layer, struct patch *patch)
{
    if (patch != NULL && !link_is_listed(&patch->awake)) {
        list_append(&layer->awake, &patch->awake);
    }
}

/* Wakes it and those beside it. */
void layer_wake_around(struct layer *layer, struct patch *patch);

void layer_wake_all(struct layer *layer);
void layer_note_change(struct layer *layer, struct patch *patch);

#endif
