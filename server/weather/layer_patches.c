#include "weather/layer_patches.h"

#include <assert.h>
#include <stdlib.h>

struct cell_rect patch_rect(const struct geometry *geometry, uint64_t key)
{
    const struct cell corner = patch_corner(key);
    return cell_rect_intersection((struct cell_rect){corner.x, corner.z, PATCH_SIDE, PATCH_SIDE},
                                  geometry_rect(geometry));
}

uint64_t patch_key_after(uint64_t key, struct cell_rect rect)
{
    if (key == 0) {
        return rect.width == 0 || rect.depth == 0 ? 0 : patch_key((struct cell){rect.x, rect.z});
    }
    const struct cell corner = patch_corner(key);
    if (corner.x + PATCH_SIDE < rect.x + rect.width) {
        return patch_key_beside(key, SIDE_HIGH_X);
    }
    const struct cell next_row = {rect.x, corner.z + PATCH_SIDE};
    return next_row.z < rect.z + rect.depth ? patch_key(next_row) : 0;
}

struct layer *layer_create(const struct geometry *geometry, size_t *spare_patches)
{
    struct layer *layer = calloc(1, sizeof *layer);
    if (layer != NULL) {
        layer->geometry = geometry;
        layer->spare_patches = spare_patches;
        list_init(&layer->awake);
        list_init(&layer->changed);
        list_init(&layer->unsaved);
    }
    return layer;
}

static void free_patch(struct patch *patch)
{
    free(patch->shut);
    free(patch->supply);
    free(patch);
}

void layer_destroy(struct layer *layer)
{
    if (layer == NULL) {
        return;
    }
    for (size_t i = 0; i < layer->patches.capacity; i++) {
        if (layer->patches.slots[i].key != 0) {
            free_patch(layer->patches.slots[i].value);
        }
    }
    table_free(&layer->patches);
    table_free(&layer->vanished);
    free(layer->wanted.items);
    free(layer->gone.items);
    free(layer);
}

bool layer_visit(const struct layer *layer, struct cell_rect rect, patch_visitor *visit,
                 void *context)
{
    const struct table *patches = &layer->patches;
    if ((uint64_t)rect.width * rect.depth / PATCH_CELLS < patches->capacity) {
        for (uint64_t key = 0; (key = patch_key_after(key, rect)) != 0;) {
            struct patch *patch = table_find(patches, key);
            if (patch != NULL && visit(context, patch)) {
                return true;
            }
        }
        return false;
    }
    for (size_t i = 0; i < patches->capacity; i++) {
        const struct table_slot *slot = &patches->slots[i];
        if (slot->key != 0 &&
            cell_rect_intersection(rect, patch_rect(layer->geometry, slot->key)).width != 0 &&
            visit(context, slot->value)) {
            return true;
        }
    }
    return false;
}

struct patch *layer_ensure_patch(struct layer *layer, uint64_t key)
{
    struct patch *patch = table_find(&layer->patches, key);
    if (patch != NULL) {
        return patch;
    }
    assert(*layer->spare_patches > 0);
    patch = calloc(1, sizeof *patch);
    if (patch == NULL || table_put(&layer->patches, key, patch) != FOG_OK) {
        free(patch);
        return NULL;
    }
    --*layer->spare_patches;
    patch->key = key;
    for (enum side side = 0; side < SIDES; side++) {
        patch->beside[side] = table_find(&layer->patches, patch_key_beside(key, side));
        if (patch->beside[side] != NULL) {
            patch->beside[side]->beside[side ^ 1] = patch;
        }
    }
    list_append(&layer->unsaved, &patch->unsaved);
    layer_wake_around(layer, patch);
    return patch;
}

enum fog_status layer_drop_patch(struct layer *layer, struct patch *patch)
{
    if ((patch->is_stored && !ARRAY_PUSH(&layer->gone, patch->key)) ||
        (link_is_listed(&patch->changed) &&
         table_put(&layer->vanished, patch->key, layer) != FOG_OK)) {
        return FOG_NO_MEMORY;
    }
    for (enum side side = 0; side < SIDES; side++) {
        if (patch->beside[side] != NULL) {
            patch->beside[side]->beside[side ^ 1] = NULL;
        }
    }
    link_remove(&patch->awake);
    link_remove(&patch->changed);
    link_remove(&patch->unsaved);
    table_remove(&layer->patches, patch->key);
    ++*layer->spare_patches;
    free_patch(patch);
    return FOG_OK;
}

void layer_wake_around(struct layer *layer, struct patch *patch)
{
    layer_wake_patch(layer, patch);
    for (enum side side = 0; side < SIDES; side++) {
        layer_wake_patch(layer, patch->beside[side]);
    }
}

void layer_wake_all(struct layer *layer)
{
    for (size_t i = 0; i < layer->patches.capacity; i++) {
        layer_wake_patch(layer, layer->patches.slots[i].value);
    }
}

void layer_note_change(struct layer *layer, struct patch *patch)
{
    if (!link_is_listed(&patch->changed)) {
        list_append(&layer->changed, &patch->changed);
    }
    if (!link_is_listed(&patch->unsaved)) {
        list_append(&layer->unsaved, &patch->unsaved);
    }
}
