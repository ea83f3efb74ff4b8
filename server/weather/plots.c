#include "weather/plots.h"

#include <assert.h>
#include <stdlib.h>

struct cell_rect plot_rect(const struct geometry *geometry, uint64_t key)
{
    const struct cell corner = plot_corner(key);
    return cell_rect_intersection((struct cell_rect){corner.x, corner.z, PLOT_SIDE, PLOT_SIDE},
                                  geometry_rect(geometry));
}

uint64_t plot_key_after(uint64_t key, struct cell_rect rect)
{
    if (key == 0) {
        return rect.width == 0 || rect.depth == 0 ? 0 : plot_key((struct cell){rect.x, rect.z});
    }
    const struct cell corner = plot_corner(key);
    if (corner.x + PLOT_SIDE < rect.x + rect.width) {
        return plot_key_beside(key, SIDE_HIGH_X);
    }
    const struct cell next_row = {rect.x, corner.z + PLOT_SIDE};
    return next_row.z < rect.z + rect.depth ? plot_key(next_row) : 0;
}

struct layer *layer_create(const struct geometry *geometry, size_t *spare_plots)
{
    struct layer *layer = calloc(1, sizeof *layer);
    if (layer != NULL) {
        layer->geometry = geometry;
        layer->spare_plots = spare_plots;
        list_init(&layer->awake);
        list_init(&layer->changed);
        list_init(&layer->unsaved);
    }
    return layer;
}

static void free_plot(struct plot *plot)
{
    free(plot->shut);
    free(plot->supply);
    free(plot);
}

void layer_destroy(struct layer *layer)
{
    if (layer == NULL) {
        return;
    }
    for (size_t i = 0; i < layer->plots.capacity; i++) {
        if (layer->plots.slots[i].key != 0) {
            free_plot(layer->plots.slots[i].value);
        }
    }
    table_free(&layer->plots);
    table_free(&layer->vanished);
    free(layer->wanted.items);
    free(layer->gone.items);
    free(layer);
}

bool layer_visit(const struct layer *layer, struct cell_rect rect, plot_visitor *visit,
                 void *context)
{
    const struct table *plots = &layer->plots;
    if ((uint64_t)rect.width * rect.depth / PLOT_CELLS < plots->capacity) {
        for (uint64_t key = 0; (key = plot_key_after(key, rect)) != 0;) {
            struct plot *plot = table_find(plots, key);
            if (plot != NULL && visit(context, plot)) {
                return true;
            }
        }
        return false;
    }
    for (size_t i = 0; i < plots->capacity; i++) {
        const struct table_slot *slot = &plots->slots[i];
        if (slot->key != 0 &&
            cell_rect_intersection(rect, plot_rect(layer->geometry, slot->key)).width != 0 &&
            visit(context, slot->value)) {
            return true;
        }
    }
    return false;
}

struct plot *layer_ensure_plot(struct layer *layer, uint64_t key)
{
    struct plot *plot = table_find(&layer->plots, key);
    if (plot != NULL) {
        return plot;
    }
    assert(*layer->spare_plots > 0);
    plot = calloc(1, sizeof *plot);
    if (plot == NULL || table_put(&layer->plots, key, plot) != FOG_OK) {
        free(plot);
        return NULL;
    }
    --*layer->spare_plots;
    plot->key = key;
    for (enum side side = 0; side < SIDES; side++) {
        plot->beside[side] = table_find(&layer->plots, plot_key_beside(key, side));
        if (plot->beside[side] != NULL) {
            plot->beside[side]->beside[side ^ 1] = plot;
        }
    }
    list_append(&layer->unsaved, &plot->unsaved);
    layer_wake_around(layer, plot);
    return plot;
}

enum fog_status layer_drop_plot(struct layer *layer, struct plot *plot)
{
    if ((plot->is_stored && !ARRAY_PUSH(&layer->gone, plot->key)) ||
        (link_is_listed(&plot->changed) &&
         table_put(&layer->vanished, plot->key, layer) != FOG_OK)) {
        return FOG_NO_MEMORY;
    }
    for (enum side side = 0; side < SIDES; side++) {
        if (plot->beside[side] != NULL) {
            plot->beside[side]->beside[side ^ 1] = NULL;
        }
    }
    link_remove(&plot->awake);
    link_remove(&plot->changed);
    link_remove(&plot->unsaved);
    table_remove(&layer->plots, plot->key);
    ++*layer->spare_plots;
    free_plot(plot);
    return FOG_OK;
}

void layer_wake_around(struct layer *layer, struct plot *plot)
{
    layer_wake_plot(layer, plot);
    for (enum side side = 0; side < SIDES; side++) {
        layer_wake_plot(layer, plot->beside[side]);
    }
}

void layer_wake_all(struct layer *layer)
{
    for (size_t i = 0; i < layer->plots.capacity; i++) {
        layer_wake_plot(layer, layer->plots.slots[i].value);
    }
}

void layer_note_change(struct layer *layer, struct plot *plot)
{
    if (!link_is_listed(&plot->changed)) {
        list_append(&layer->changed, &plot->changed);
    }
    if (!link_is_listed(&plot->unsaved)) {
        list_append(&layer->unsaved, &plot->unsaved);
    }
}
