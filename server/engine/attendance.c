#include "engine/attendance.h"

#include <stdlib.h>

enum {
    MOST_CLOSINGS = 4096,
    SLOTS_AHEAD = 32,
};

struct presence *attendance_move(struct instance *instance, const struct character *character,
                                 const struct place *place, const struct stance *stance,
                                 int64_t steady_ms)
{
    struct presence *presence = presence_find(instance->live, character->summary.id);
    if (presence == NULL || presence->instance != instance) {
        presence_remove(presence);
        if ((presence = presence_add(instance, character->summary.id)) == NULL) {
            return NULL;
        }
        presence_set_groups(presence, character->groups, character->group_count);
    }
    presence->move = trail_move_to(&character->summary.trail, place);
    presence_step(presence, stance);
    presence_hear(presence, place->time_ms, steady_ms);
    return presence;
}

bool attendance_restore(struct engine *engine, const struct character *character,
                        struct last_heard heard)
{
    const struct place *place = &character->summary.trail.place;
    const struct scene *scene = scenes_get(&engine->world.scenes, place->scene);
    if (scene == NULL || !scene->is_active || character->upkeep.is_unreadable ||
        place->floor >= scene->plan.rules.floor_count) {
        return false;
    }
    struct tracked_scene *tracked = live_find_scene(&engine->live, scene->id);
    tracked = tracked ? tracked : live_track_scene(&engine->live, scene);
    if (tracked != NULL) {
        tracked->wanted_ms = engine_steady_ms(engine);
    }
    struct instance *instance =
        tracked ? instance_enter(&engine->live, tracked, place->instance, heard.steady_ms, NULL)
                : NULL;
    if (instance != NULL) {
        /* It is new there, so it owes nobody word. */
        const float radius =
            MIN_OF(heard.radius, LIMIT_RADIUS_CELLS * scene->plan.geometry.cell_size);
        attendance_move(
            instance, character, place,
            &(struct stance){place->floor, place->x, place->y, place->z, radius, heard.is_grounded},
            heard.steady_ms);
    }
    return instance != NULL;
}

/* An odd factor keeps one scene's instances apart, and scatters them among other scenes'. */
static uint64_t closing_key(uint32_t scene, uint64_t instance)
{
    return MAX_OF(instance * UINT64_C(0x9e3779b97f4a7c15) + scene + 1, 1);
}

/* An untracked scene has no list of who is where, so one search serves many closings. */
static void settle_closings(struct engine *engine)
{
    const struct table *characters = &engine->world.characters;
    for (size_t i = 0; engine->live.closings.count > 0 && i < characters->capacity; i++) {
        struct character *character = characters->slots[i].value;
        if (character != NULL && character->upkeep.last_heard.is_there) {
            const struct place *place = &character->summary.trail.place;
            const uint64_t *closed =
                table_find(&engine->live.closings, closing_key(place->scene, place->instance));
            struct last_heard *heard = &character->upkeep.last_heard;
            heard->is_there = closed == NULL || heard->after_record >= *closed;
        }
    }
    live_forget_closings(&engine->live);
}

static void note_closing(struct engine *engine, uint64_t key)
{
    struct live *live = &engine->live;
    uint64_t *closed = table_find(&live->closings, key);
    closed = closed ? closed : malloc(sizeof *closed);
    if (!live_check(live, closed != NULL && table_put(&live->closings, key, closed) == FOG_OK)) {
        free(closed);
        return;
    }
    *closed = engine->counters.record;
    if (live->closings.count >= MOST_CLOSINGS) {
        settle_closings(engine);
    }
}

void attendance_close(struct engine *engine, const struct scene *scene, uint64_t number)
{
    struct instance *instance = instance_find(&engine->live, scene, number);
    if (instance != NULL) {
        instance_clear(instance);
    } else if (live_find_scene(&engine->live, scene->id) == NULL) {
        note_closing(engine, closing_key(scene->id, number));
    }
}

static int compare_hearing(const void *a, const void *b)
{
    const int64_t first = (*(const struct character *const *)a)->upkeep.last_heard.steady_ms;
    const int64_t second = (*(const struct character *const *)b)->upkeep.last_heard.steady_ms;
    return (first > second) - (first < second);
}

static bool was_heard_in(const struct character *character, const struct scene *scene,
                         int64_t since_ms)
{
    const struct last_heard *heard = &character->upkeep.last_heard;
    return character->summary.trail.place.scene == scene->id && heard->is_there &&
           heard->steady_ms >= since_ms;
}

static bool was_lately_in(const struct engine *engine, const struct character *character,
                          const struct scene *scene)
{
    return was_heard_in(character, scene, engine_steady_ms(engine) - scene->plan.rules.quiet_ms);
}

const struct scene *attendance_find_scene(const struct engine *engine,
                                          const struct character *character)
{
    const struct presence *presence = presence_find(&engine->live, character->summary.id);
    if (presence != NULL) {
        return presence->instance->scene;
    }
    const struct scene *scene =
        scenes_get(&engine->world.scenes, character->summary.trail.place.scene);
    const bool is_untracked = scene != NULL && live_find_scene(&engine->live, scene->id) == NULL;
    return is_untracked && was_lately_in(engine, character, scene) ? scene : NULL;
}

/* It goes through every character in memory, but only once for each scene. */
static void take_attendance(struct engine *engine, const struct scene *scene)
{
    const struct table *characters = &engine->world.characters;
    ARRAY(const struct character *) there = {0};
    for (size_t i = 0; i < characters->capacity; i++) {
        const struct character *character = characters->slots[i].value;
        if (character != NULL && was_lately_in(engine, character, scene)) {
            live_check(&engine->live, ARRAY_PUSH(&there, character));
        }
    }
    if (there.count > 1) {
        qsort(there.items, there.count, sizeof *there.items, compare_hearing);
    }
    for (size_t i = 0; i < there.count; i++) {
        attendance_restore(engine, there.items[i], there.items[i]->upkeep.last_heard);
    }
    free(there.items);
}

struct tracked_scene *attendance_track(struct engine *engine, const struct scene *scene)
{
    struct tracked_scene *tracked = live_find_scene(&engine->live, scene->id);
    if (tracked == NULL && (tracked = live_track_scene(&engine->live, scene)) != NULL) {
        settle_closings(engine);
        take_attendance(engine, scene);
    }
    if (tracked != NULL) {
        tracked->wanted_ms = engine_steady_ms(engine);
    }
    return tracked;
}

static bool visit_presences(const struct instance *instance, uint32_t floor,
                            attendance_visitor *visit, void *context)
{
    LIST_EACH (link, &instance->presences) {
        const struct presence *presence = CONTAINER_OF(link, struct presence, member);
        const struct stance *stance = &presence->stance;
        if (presence->character != 0 && stance->floor == floor &&
            !visit(context, presence->character, stance->x, stance->z)) {
            return false;
        }
    }
    return true;
}

bool attendance_visit(struct engine *engine, const struct scene *scene, uint64_t number,
                      uint32_t floor, attendance_visitor *visit, void *context)
{
    if (live_find_scene(&engine->live, scene->id) != NULL) {
        const struct instance *instance = instance_find(&engine->live, scene, number);
        return instance == NULL || visit_presences(instance, floor, visit, context);
    }
    settle_closings(engine);
    const int64_t since_ms = engine_steady_ms(engine) - scene->plan.rules.quiet_ms;
    const struct table *characters = &engine->world.characters;
    for (size_t i = 0; i < characters->capacity; i++) {
        const struct character *later =
            characters->slots[(i + SLOTS_AHEAD) & (characters->capacity - 1)].value;
        if (later != NULL) {
            __builtin_prefetch(&later->summary.trail.place);
            __builtin_prefetch(&later->upkeep.last_heard);
        }
        const struct character *character = characters->slots[i].value;
        if (character == NULL || !was_heard_in(character, scene, since_ms)) {
            continue;
        }
        const struct place *place = &character->summary.trail.place;
        if (place->instance == number && place->floor == floor &&
            !visit(context, character->summary.id, place->x, place->z)) {
            return false;
        }
    }
    return true;
}

struct instance *attendance_open(struct engine *engine, const struct scene *scene, uint64_t number,
                                 struct fog_error *error)
{
    struct tracked_scene *tracked = attendance_track(engine, scene);
    if (tracked == NULL) {
        error_set(error, FOG_NO_MEMORY, "out of memory");
        return NULL;
    }
    return instance_enter(&engine->live, tracked, number, engine_steady_ms(engine), error);
}

void attendance_leave(struct engine *engine, struct character *character)
{
    character->upkeep.last_heard.is_there = false;
    presence_remove(presence_find(&engine->live, character->summary.id));
}

void attendance_regroup(struct engine *engine, const struct character *character)
{
    struct presence *presence = presence_find(&engine->live, character->summary.id);
    if (presence != NULL) {
        presence_set_groups(presence, character->groups, character->group_count);
    }
}
