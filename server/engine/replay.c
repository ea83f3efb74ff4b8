#include "engine/replay.h"

#include <inttypes.h>

#include "engine/cache.h"
#include "engine/checkpoint.h"
#include "engine/players.h"
#include "engine/record.h"

struct replay {
    struct engine *engine;
    replay_loader *loader;
    void *context;
};

/* Like cache_get, but it never waits. NULL once the engine has failed. */
static struct character *get(const struct replay *replay, int64_t id, const struct scene *scene,
                             uint32_t floor)
{
    struct engine *engine = replay->engine;
    struct character *character = table_find(&engine->world.characters, (uint64_t)id);
    const struct map *map =
        character && scene ? character_find_map(character, scene->id, floor) : NULL;
    if (character != NULL && (map == NULL || map_is_loaded(map))) {
        return character;
    }
    struct load *load = cache_create_load(engine, id, scene, floor);
    if (load != NULL) {
        replay->loader(replay->context, load);
        cache_finish_load(load);
    }
    return engine->failure.status == FOG_OK ? table_find(&engine->world.characters, (uint64_t)id)
                                            : NULL;
}

static enum fog_status replay_step(struct engine *engine, struct character *character,
                                   const struct entry *entry, const struct scene *scene)
{
    uint64_t coverage_gained;
    engine->work +=
        checkpoint_work_of_step(&entry->step, &character->summary.trail, &scene->plan.geometry);
    return world_take_step(&engine->world, character, &entry->step, entry->record,
                           &coverage_gained);
}

static enum fog_status replay_payment(struct character *character, const struct payment *payment)
{
    struct scene_progress *scene = character_enter_scene(character, payment->progress.scene);
    if (scene == NULL) {
        return FOG_NO_MEMORY;
    }
    *scene = (struct scene_progress){.progress = payment->progress, .is_unsaved = true};
    character->summary.xp = payment->total_xp;
    character->summary.last_award = payment->last_award;
    return FOG_OK;
}

static void replay_entry(const struct replay *replay, const struct entry *entry,
                         const struct scene *scene)
{
    struct engine *engine = replay->engine;
    struct character *character = get(replay, entry->character, NULL, 0);
    if (character == NULL || entry->record <= character->summary.saved_record) {
        return;
    }
    if (entry->kind == ENTRY_STEP && !character->upkeep.is_unreadable &&
        get(replay, entry->character, scene, entry->step.place.floor) == NULL) {
        return;
    }
    if (character->upkeep.is_unreadable) {
        engine->has_unreplayed_records = true;
        return;
    }
    checkpoint_note_change(engine, character, entry->record);
    character->upkeep.changed_in_commit = engine_latest_commit(engine);
    enum fog_status status = FOG_OK;
    switch (entry->kind) {
    case ENTRY_STEP:
        status = replay_step(engine, character, entry, scene);
        break;
    case ENTRY_PAYMENT:
        status = replay_payment(character, &entry->payment);
        break;
    case ENTRY_LEASH:
        status =
            players_leash(engine, character) && record_unpack_leash(entry->leash, character->leash)
                ? FOG_OK
                : FOG_NO_MEMORY;
        break;
    case ENTRY_LEAVE:
        character->summary.trail.is_unbroken = false;
        break;
    }
    if (status != FOG_OK) {
        engine_fail_for_memory(engine);
    }
    cache_note_change(engine, character);
}

static enum fog_status fail_for_gap(const struct engine *engine, struct fog_error *error)
{
    return error_fail(error, FOG_DAMAGED,
                      "the journal lacks the record after %" PRIu64 "; restore a backup",
                      engine->last_replayed_record);
}

enum fog_status replay_finish(const struct engine *engine, struct fog_error *error)
{
    const uint64_t last = engine->last_replayed_record;
    return last == 0 || last == engine->counters.record ? FOG_OK : fail_for_gap(engine, error);
}

enum fog_status replay_records(struct engine *engine, struct bytes records, replay_loader *loader,
                               void *context, struct fog_error *error)
{
    const struct replay replay = {engine, loader, context};
    struct record_reader reader = {.rest = records};
    const struct entry *entry;
    while (engine->failure.status == FOG_OK && (entry = record_read(&reader)) != NULL) {
        const struct scene *scene = scenes_get(&engine->world.scenes, entry->step.place.scene);
        const uint64_t last = engine->last_replayed_record;
        if (last != 0 && entry->record - last > 1) {
            return fail_for_gap(engine, error);
        }
        engine->last_replayed_record = entry->record;
        if (scene == NULL && (entry->kind == ENTRY_STEP || entry->kind == ENTRY_PAYMENT)) {
            reader.is_damaged = true;
        } else {
            replay_entry(&replay, entry, scene);
        }
    }
    if (reader.is_damaged) {
        return error_fail(error, FOG_DAMAGED, "journal record %" PRIu64 " makes no sense",
                          reader.entry.record);
    }
    *error = engine->failure;
    return error->status;
}
