#include "engine/lookers.h"

#include <string.h>

#include "engine/cache.h"
#include "engine/checkpoint.h"
#include "engine/reveal.h"
#include "engine/runs.h"
#include "live/disturbance.h"
#include "live/vision.h"

#define LOOKERS_PART "lookers"

enum {
    MOST_WORK_CELLS = 256 << 10
};

static bool gather(struct engine *engine, const struct presence *eye, struct map_key key,
                   struct party *party, struct waiter *waiter)
{
    if (eye->character != 0) {
        return party_gather(engine, eye->character, key, party, waiter);
    }
    *party = (struct party){.group_count = eye->team_count};
    return eye->team_count == 0 ||
           (party->groups[0] = cache_get(engine, group_owner(eye->teams[0]->group), key, waiter));
}

/* Returns its cost in cells. */
static uint64_t look(struct engine *engine, struct presence *eye, const struct party *party,
                     uint64_t run, struct record_writer *record)
{
    const struct instance *instance = eye->instance;
    const struct scene_plan *plan = &instance->scene->plan;
    const struct stance *at = &eye->stance;
    const struct step step = {
        .character = eye->character,
        .place = {instance->scene->id, at->floor, instance->number, eye->time_ms, at->x, at->y,
                  at->z},
        .run = run,
        .radius = at->radius,
        .kind = STEP_LATE,
    };
    const struct stroke stroke = {at->x, at->z, at->x, at->z, at->radius};
    const struct outlook outlook = outlook_of(instance->scene, instance, at->floor);
    const uint64_t looking = glance_along(&engine->live, &outlook, &stroke, at, false);
    vision_keep_glimpse(eye);
    struct revelation revelation = {engine,
                                    record,
                                    party,
                                    &step,
                                    &stroke,
                                    &engine->live.seen,
                                    .work = checkpoint_work_of(&stroke, &plan->geometry)};
    const uint64_t gained = plan->rules.reveal == REVEAL_DISC ? revelation_draw(&revelation) : 0;
    if (party->character != NULL) {
        revelation_pay(&revelation, gained);
    }
    return looking + revelation.work * (1 + party->group_count);
}

static bool can_reveal(const struct presence *eye)
{
    const struct scene *scene = eye->instance->scene;
    return presence_sees(eye) && scene->is_active && scene->plan.rules.reveal != REVEAL_CELL;
}

bool lookers_serve(struct engine *engine, struct instance *instance, struct record_writer *record,
                   struct waiter *waiter)
{
    const struct scene *scene = instance->scene;
    const uint64_t most = engine->looking + MOST_WORK_CELLS;
    uint64_t run;
    const bool has_maps = !list_is_empty(&instance->lookers) &&
                          runs_enter(engine, scene, instance->number, &run, NULL) == FOG_OK;
    LIST_EACH (link, &instance->lookers) {
        struct presence *eye = CONTAINER_OF(link, struct presence, looking);
        if (engine->looking > most) {
            engine_yield(engine, waiter);
            return false;
        }
        if (has_maps && can_reveal(eye)) {
            struct party party;
            if (!gather(engine, eye, (struct map_key){scene->id, eye->stance.floor, run}, &party,
                        waiter)) {
                return false;
            }
            if (party.character == NULL || !party.character->upkeep.is_unreadable) {
                engine->looking += look(engine, eye, &party, run, record);
            }
        }
        link_remove(link);
    }
    link_remove(&instance->looking);
    if (instance->has_saved_lookers) {
        instance_save_part(instance, LOOKERS_PART, (struct bytes){0});
        instance->has_saved_lookers = false;
    }
    return true;
}

void lookers_save(struct instance *instance)
{
    struct buffer ranks = {0};
    LIST_EACH (link, &instance->lookers) {
        buffer_append(&ranks, &CONTAINER_OF(link, struct presence, looking)->rank,
                      sizeof(uint64_t));
    }
    if (live_check(instance->live, !ranks.failed)) {
        instance_save_part(instance, LOOKERS_PART, buffer_bytes(&ranks));
        instance->has_saved_lookers = true;
    }
    buffer_free(&ranks);
}

void lookers_load(struct instance *instance, const char *part, struct bytes bytes)
{
    if (strcmp(part, LOOKERS_PART) != 0) {
        return;
    }
    struct table by_rank = {0};
    LIST_EACH (link, &instance->presences) {
        struct presence *presence = CONTAINER_OF(link, struct presence, member);
        live_check(instance->live, table_put(&by_rank, presence->rank, presence) == FOG_OK);
    }
    for (uint64_t rank, at = 0; at + sizeof rank <= bytes.size; at += sizeof rank) {
        memcpy(&rank, bytes.data + at, sizeof rank);
        struct presence *presence = table_find(&by_rank, rank);
        if (presence != NULL) {
            disturbance_queue(presence);
        }
    }
    table_free(&by_rank);
    instance->has_saved_lookers = true;
    list_append(&instance->live->looking, &instance->looking);
}
