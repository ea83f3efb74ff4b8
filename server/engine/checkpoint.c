#include "engine/checkpoint.h"

#include <math.h>

#include "engine/cache.h"

enum {
    STEP_OVERHEAD_CELLS = 256,
    /* A commit saves a few, so that acks stay prompt, and more as the backlog nears its limit. */
    FEW_CHARACTERS = 32,
    MANY_CHARACTERS = 1024,
    MOST_BLOCK_BYTES = 8 << 20,
};

static const int64_t at_once = INT64_MIN;

static struct character *longest_unsaved(const struct engine *engine)
{
    return list_is_empty(&engine->unsaved)
               ? NULL
               : CONTAINER_OF(engine->unsaved.next, struct character, upkeep.unsaved);
}

void checkpoint_note_change(struct engine *engine, struct character *character, uint64_t record)
{
    struct upkeep *upkeep = &character->upkeep;
    upkeep->changed_in_commit = engine->open->number;
    if (!link_is_listed(&upkeep->unsaved)) {
        list_append(&engine->unsaved, &upkeep->unsaved);
        engine->unsaved_count++;
        upkeep->first_unsaved_record = record;
        upkeep->unsaved_since_work = engine->work;
        upkeep->unsaved_since_ms = engine_steady_ms(engine);
    }
}

void checkpoint_at_once(struct engine *engine, struct character *character)
{
    checkpoint_note_change(engine, character, engine->counters.record + 1);
    struct upkeep *first = &longest_unsaved(engine)->upkeep;
    if (first != &character->upkeep) {
        character->upkeep.first_unsaved_record = first->first_unsaved_record;
        character->upkeep.unsaved_since_work = first->unsaved_since_work;
        list_append(&first->unsaved, &character->upkeep.unsaved); /* That is, just before it. */
    }
    character->upkeep.unsaved_since_ms = at_once;
}

uint64_t checkpoint_work_of_step(const struct step *step, const struct trail *trail,
                                 const struct geometry *geometry)
{
    const struct stroke stroke = trail_stroke(trail, step);
    const float width = fabsf(stroke.to_x - stroke.from_x) + 2 * stroke.radius;
    const float depth = fabsf(stroke.to_z - stroke.from_z) + 2 * stroke.radius;
    const float cells = width * depth / (geometry->cell_size * geometry->cell_size);
    return STEP_OVERHEAD_CELLS + (uint64_t)(cells < 0x1p32F ? cells : 0x1p32F);
}

uint64_t checkpoint_backlog(const struct engine *engine)
{
    const struct character *first = longest_unsaved(engine);
    return first == NULL ? 0 : engine->work - first->upkeep.unsaved_since_work;
}

uint64_t checkpoint_backlog_records(const struct engine *engine)
{
    const struct character *first = longest_unsaved(engine);
    return first == NULL ? 0 : engine->counters.record + 1 - first->upkeep.first_unsaved_record;
}

bool checkpoint_is_due(const struct engine *engine)
{
    const struct character *first = longest_unsaved(engine);
    if (first == NULL) {
        return false;
    }
    const int64_t due_ms = engine_steady_ms(engine) - engine->limits.checkpoint_after_ms;
    return engine->is_stopping || cache_is_full(engine) ||
           first->upkeep.unsaved_since_ms <= due_ms ||
           checkpoint_backlog(engine) >= (uint64_t)engine->limits.replay_limit_cells / 2;
}

bool checkpoint_is_far_behind(const struct engine *engine)
{
    return checkpoint_backlog(engine) >= (uint64_t)engine->limits.replay_limit_cells;
}

static enum fog_status save_map(const struct engine *engine, struct commit *commit,
                                const struct character *character, struct map *map)
{
    const struct scene *scene = scenes_get(&engine->world.scenes, map->summary.scene);
    struct saved_map saved = {.character = character->summary.id, .summary = map->summary};
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        const size_t before = commit->blocks.blocks.count;
        saved.is_wholly_explored[plane] =
            map->summary.coverage[plane] == geometry_full_coverage(&scene->plan.geometry);
        if (!saved.is_wholly_explored[plane] &&
            block_pack_changed(map->planes[plane], character->summary.saved_record + 1,
                               &commit->blocks) != FOG_OK) {
            return FOG_NO_MEMORY;
        }
        saved.block_counts[plane] = commit->blocks.blocks.count - before;
    }
    map->is_unsaved = false;
    return ARRAY_PUSH(&commit->maps, saved) ? FOG_OK : FOG_NO_MEMORY;
}

static enum fog_status save_character(struct engine *engine, struct commit *commit,
                                      struct character *character)
{
    struct upkeep *upkeep = &character->upkeep;
    for (size_t i = 0; i < character->maps.count; i++) {
        struct map *map = &character->maps.items[i];
        if (map->is_unsaved && save_map(engine, commit, character, map) != FOG_OK) {
            return FOG_NO_MEMORY;
        }
    }
    for (size_t i = 0; i < character->progress.count; i++) {
        struct scene_progress *scene = &character->progress.items[i];
        if (scene->is_unsaved &&
            !ARRAY_PUSH(&commit->progress,
                        (struct saved_progress){character->summary.id, scene->progress})) {
            return FOG_NO_MEMORY;
        }
        scene->is_unsaved = false;
    }
    if (character->leash != NULL &&
        !ARRAY_PUSH(&commit->leashes,
                    (struct saved_leash){character->summary.id, *character->leash})) {
        return FOG_NO_MEMORY;
    }
    character->summary.saved_record = engine->counters.record;
    upkeep->saved_in_commit = commit->number;
    link_remove(&upkeep->unsaved);
    engine->unsaved_count--;
    return ARRAY_PUSH(&commit->characters, character->summary) ? FOG_OK : FOG_NO_MEMORY;
}

/* Enough to go round everyone in a third of the limit's work, at the pace since the last commit. */
static size_t characters_per_commit(const struct engine *engine)
{
    if (engine->is_stopping || checkpoint_is_far_behind(engine) || cache_is_full(engine)) {
        return MANY_CHARACTERS;
    }
    const double share = (double)(engine->work - engine->work_at_last_commit) * 3 /
                         (double)engine->limits.replay_limit_cells;
    return (size_t)fmin(FEW_CHARACTERS + share * (double)engine->unsaved_count, MANY_CHARACTERS);
}

enum fog_status checkpoint_save_due(struct engine *engine, struct commit *commit)
{
    const size_t most = characters_per_commit(engine);
    engine->work_at_last_commit = engine->work;
    while (checkpoint_is_due(engine)) {
        struct character *character = longest_unsaved(engine);
        const bool is_full =
            commit->characters.count >= most || commit->blocks.bytes.size >= MOST_BLOCK_BYTES;
        if (is_full && character->upkeep.unsaved_since_ms != at_once) {
            break;
        }
        if (save_character(engine, commit, character) != FOG_OK) {
            return FOG_NO_MEMORY;
        }
    }
    commit->last_needless_record = engine->counters.record - checkpoint_backlog_records(engine);
    return FOG_OK;
}
