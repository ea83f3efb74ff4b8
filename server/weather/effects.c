#include "weather/effects.h"

#include <assert.h>
#include <stdlib.h>

#include "weather/effects_state.h"
#include "weather/layer_fill.h"

struct effects *effects_create(const struct geometry *geometry, uint32_t floor_count,
                               const struct layer_names *names)
{
    assert(floor_count <= LIMIT_FLOORS);
    struct effects *effects = calloc(1, sizeof *effects);
    if (effects == NULL) {
        return NULL;
    }
    effects->geometry = geometry;
    effects->floor_count = floor_count;
    effects->names = *names;
    effects->kernel = layer_kernel_best();
    effects->spare_plots = LIMIT_EFFECT_CELLS / PLOT_CELLS;
    list_init(&effects->unsaved[KEPT_EMITTER]);
    list_init(&effects->unsaved[KEPT_TRIGGER]);
    list_init(&effects->burning);
    list_init(&effects->untried);
    list_init(&effects->unstamped);
    list_init(&effects->stamped);
    return effects;
}

static void free_with_values(struct table *table)
{
    for (size_t i = 0; i < table->capacity; i++) {
        free(table->slots[i].value);
    }
    table_free(table);
}

static void free_floor(struct effects *effects, uint32_t floor)
{
    for (size_t i = 0; i < effects->names.count; i++) {
        layer_destroy(effects->layers[floor][i]);
    }
    for (size_t i = 0; i < effects->lots[floor].capacity; i++) {
        const struct lot *lot = effects->lots[floor].slots[i].value;
        if (lot != NULL) {
            free(lot->emitters.items);
        }
    }
    free_with_values(&effects->lots[floor]);
}

void effects_destroy(struct effects *effects)
{
    if (effects == NULL) {
        return;
    }
    for (uint32_t floor = 0; floor < effects->floor_count; floor++) {
        free_floor(effects, floor);
    }
    for (size_t i = 0; i < effects->placed[KEPT_EMITTER].capacity; i++) {
        struct placed_emitter *emitter = effects->placed[KEPT_EMITTER].slots[i].value;
        if (emitter != NULL) {
            cell_set_free(&emitter->cells);
        }
    }
    free_with_values(&effects->placed[KEPT_EMITTER]);
    free_with_values(&effects->placed[KEPT_TRIGGER]);
    free_with_values(&effects->families);
    free(effects->gone.items);
    free(effects->turned.items);
    free(effects);
}

struct layer *effects_ensure_layer(struct effects *effects, uint32_t floor, size_t layer)
{
    assert(floor < effects->floor_count && layer < effects->names.count);
    if (effects->layers[floor][layer] == NULL) {
        effects->layers[floor][layer] = layer_create(effects->geometry, &effects->spare_plots);
    }
    return effects->layers[floor][layer];
}

const struct layer *effects_layer(const struct effects *effects, uint32_t floor, size_t layer)
{
    return effects == NULL ? NULL : effects->layers[floor][layer];
}

enum fog_status effects_fill(struct effects *effects, uint32_t floor, const struct walls *walls,
                             size_t layer, const struct cell *room, float value,
                             struct fog_error *error)
{
    if (!(value >= 0 && value <= 1)) {
        return error_fail(error, FOG_INVALID, "the value is %g, but must be from 0 to 1", value);
    }
    if (room != NULL && walls != NULL && walls_have(walls, WALL_SOLID, *room)) {
        return error_fail(error, FOG_INVALID,
                          "the place to fill is inside a wall; give one on the room's open floor");
    }
    if (value == 0 && effects->layers[floor][layer] == NULL) {
        return FOG_OK;
    }
    struct layer *filled = effects_ensure_layer(effects, floor, layer);
    const enum fog_status status =
        filled == NULL ? FOG_NO_MEMORY : layer_fill(filled, walls, room, effects_level(value));
    if (status == FOG_OVER_LIMIT) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "filling the %s with %s would take the instance's layers past the limit "
                          "of %d cells; fill a smaller room, or clear another layer first",
                          room == NULL ? "floor" : "room", effects->names.names[layer],
                          LIMIT_EFFECT_CELLS);
    }
    return status == FOG_OK ? FOG_OK : error_no_memory(error);
}

static void take_changes(struct layer *layer, uint32_t floor, effects_change_visitor *visit,
                         void *context)
{
    for (struct link *at; (at = list_take(&layer->changed)) != NULL;) {
        visit(context, floor,
              plot_rect(layer->geometry, CONTAINER_OF(at, struct plot, changed)->key));
    }
    for (size_t i = 0; i < layer->vanished.capacity; i++) {
        if (layer->vanished.slots[i].key != 0) {
            visit(context, floor, plot_rect(layer->geometry, layer->vanished.slots[i].key));
        }
    }
    table_free(&layer->vanished);
}

void effects_take_layer_changes(struct effects *effects, uint32_t floor, size_t layer,
                                effects_change_visitor *visit, void *context)
{
    if (effects->layers[floor][layer] != NULL) {
        take_changes(effects->layers[floor][layer], floor, visit, context);
    }
}

void effects_take_changes(struct effects *effects, effects_change_visitor *visit, void *context)
{
    for (uint32_t floor = 0; floor < effects->floor_count; floor++) {
        for (size_t i = 0; i < effects->names.count; i++) {
            effects_take_layer_changes(effects, floor, i, visit, context);
        }
    }
}
