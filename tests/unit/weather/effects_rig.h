/* One floor of 1 m cells with heat, water and smoke, and a stand-in for the store. */
#ifndef FOG_TESTS_WEATHER_EFFECTS_RIG_H
#define FOG_TESTS_WEATHER_EFFECTS_RIG_H

#include <stdlib.h>

#include "base/text.h"
#include "support/test.h"
#include "weather/effects_state.h"

enum {
    HEAT,
    WATER,
    SMOKE,
    STEPS_A_SECOND = 10,
};

struct stored_part {
    char name[EFFECTS_PART_SIZE];
    size_t size;
    uint8_t bytes[2 * PLOT_CELLS];
};

struct yard {
    struct geometry geometry;
    struct layer_names names;
    struct air air;
    struct walls *walls;
    struct effects *effects;
    uint32_t step_ms;
    uint64_t work; /* Of the last step. */
    ARRAY(struct stored_part) store;
};

/* Check's own assertions write to a file even when they pass, which is too slow for loops. */
#define MUST(condition)                                                                            \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            ck_abort_msg("%s", #condition);                                                        \
        }                                                                                          \
    } while (0)

static inline struct yard *yard_create(uint32_t width, uint32_t depth)
{
    struct yard *yard = calloc(1, sizeof *yard);
    MUST(yard != NULL);
    yard->geometry =
        (struct geometry){.width = (float)width, .depth = (float)depth, .cell_size = 1};
    MUST(geometry_complete(&yard->geometry, NULL) == FOG_OK);
    MUST(layer_names_add(&yard->names, "heat", NULL) == FOG_OK);
    MUST(layer_names_add(&yard->names, "water", NULL) == FOG_OK);
    MUST(layer_names_add(&yard->names, "smoke", NULL) == FOG_OK);
    yard->air = air_default(&yard->names);
    yard->walls = walls_create(&yard->geometry);
    yard->effects = effects_create(&yard->geometry, 1, &yard->names);
    yard->step_ms = 1000 / STEPS_A_SECOND;
    return yard;
}

static inline void yard_destroy(struct yard *yard)
{
    effects_destroy(yard->effects);
    walls_destroy(yard->walls);
    free(yard->store.items);
    free(yard);
}

static inline void run(struct yard *yard, int steps)
{
    const struct effects_floor floor = {yard->walls, &yard->air};
    for (int i = 0; i < steps; i++) {
        yard->work = 0;
        MUST(effects_step(yard->effects, &floor, yard->step_ms,
                          effects_step_count(yard->effects) + 2, &yard->work) == FOG_OK);
    }
}

static inline void settle(struct yard *yard)
{
    for (int steps = 0; !effects_are_settled(yard->effects); steps++) {
        MUST(steps < 30000);
        run(yard, 1);
    }
}

static inline void set_wall(struct yard *yard, enum wall_kind kind, uint32_t x, uint32_t z,
                            bool is_there)
{
    MUST(walls_set(yard->walls, (struct wall_piece){{x, z}, kind}, is_there) == FOG_OK);
    effects_wake(yard->effects, 0, (struct cell_rect){x, z, 1, 1});
}

/* Thin walls all round, which must stop short of the grid's high edges. */
static inline void fence(struct yard *yard, struct cell_rect room)
{
    for (uint32_t x = room.x; x < room.x + room.width; x++) {
        set_wall(yard, WALL_LOW_Z, x, room.z, true);
        set_wall(yard, WALL_LOW_Z, x, room.z + room.depth, true);
    }
    for (uint32_t z = room.z; z < room.z + room.depth; z++) {
        set_wall(yard, WALL_LOW_X, room.x, z, true);
        set_wall(yard, WALL_LOW_X, room.x + room.width, z, true);
    }
}

static inline void set_terms(struct yard *yard, size_t layer, float rate, float decay)
{
    yard->air.layers[layer].rate = rate;
    yard->air.layers[layer].decay = decay;
    effects_wake(yard->effects, 0, geometry_rect(&yard->geometry));
}

static inline void fill(struct yard *yard, size_t layer, const struct cell *room, float value)
{
    struct fog_error error;
    ASSERT_OK(effects_fill(yard->effects, 0, yard->walls, layer, room, value, &error));
}

static inline void put_emitter(struct yard *yard, const char *id, uint32_t x, uint32_t z,
                               struct emitter emitter)
{
    MUST(effects_put_emitter(yard->effects, id, 0, (struct cell){x, z}, &emitter) == FOG_OK);
}

static inline void put_trigger(struct yard *yard, const char *id, uint32_t x, uint32_t z,
                               struct trigger trigger)
{
    MUST(effects_put_trigger(yard->effects, id, 0, (struct cell){x, z}, &trigger) == FOG_OK);
}

static inline uint16_t value_at(const struct yard *yard, size_t layer, uint32_t x, uint32_t z)
{
    return layer_value(effects_layer(yard->effects, 0, layer), (struct cell){x, z});
}

static inline uint64_t total_of(const struct yard *yard, size_t layer)
{
    return layer_total(effects_layer(yard->effects, 0, layer));
}

static inline void match_trigger(void *context, const struct trigger_state *state)
{
    struct trigger_state *sought = context;
    if (strcmp(state->id, sought->id) == 0) {
        *sought = *state;
    }
}

static inline struct trigger_state state_of(const struct yard *yard, const char *id)
{
    struct trigger_state state = {.id = id, .firings = UINT64_MAX};
    effects_visit_triggers(yard->effects, 0, match_trigger, &state);
    return state;
}

static inline void store_part(void *context, const char *name, struct bytes bytes)
{
    struct yard *yard = context;
    for (size_t i = 0; i < yard->store.count; i++) {
        if (strcmp(yard->store.items[i].name, name) == 0) {
            yard->store.items[i] = yard->store.items[--yard->store.count];
        }
    }
    if (bytes.size != 0) {
        struct stored_part part = {.size = bytes.size};
        MUST(bytes.size <= sizeof part.bytes);
        text_copy(part.name, sizeof part.name, name);
        memcpy(part.bytes, bytes.data, bytes.size);
        MUST(ARRAY_PUSH(&yard->store, part));
    }
}

static inline void save(struct yard *yard)
{
    MUST(effects_save(yard->effects, false, store_part, yard) == FOG_OK);
    MUST(!effects_are_unsaved(yard->effects));
}

/* Saves and starts anew. The caller puts the emitters and triggers again, and then loads. */
static inline void restart(struct yard *yard)
{
    save(yard);
    effects_destroy(yard->effects);
    yard->effects = effects_create(&yard->geometry, 1, &yard->names);
}

static inline void load(struct yard *yard)
{
    for (size_t i = 0; i < yard->store.count; i++) {
        const struct stored_part *part = &yard->store.items[i];
        MUST(effects_load(yard->effects, part->name, (struct bytes){part->bytes, part->size}) ==
             FOG_OK);
    }
}

#endif
