#include "engine/stride.h"

#include "engine/cache.h"
#include "engine/checkpoint.h"

enum {
    AWARD_COST_CELLS = 2048
};

/* Returns the coverage gained. */
static uint64_t draw(struct slice *slice, struct character *owner, const struct step *step,
                     const struct stroke *stroke)
{
    struct engine *engine = slice->engine;
    uint64_t gained;
    if (world_draw(&engine->world, owner, step_map(step), stroke, step->place.time_ms,
                   slice->record.number, &gained) != FOG_OK) {
        engine_fail_for_memory(engine);
    }
    return gained;
}

/* One more stroke for each group, however many members it has. */
static void share(struct slice *slice, const struct party *party, const struct step *step,
                  const struct stroke *stroke, uint64_t work)
{
    for (size_t i = 0; i < party->character->group_count; i++) {
        struct character *group = party->groups[i];
        if (!group->upkeep.is_unreadable && draw(slice, group, step, stroke) > 0) {
            checkpoint_note_change(slice->engine, group, slice->record.number);
            slice->engine->work += work;
            record_write_stroke(&slice->record, group->summary.id, stroke);
            cache_note_change(slice->engine, group);
        }
    }
}

/* Returns whether anything was earned. */
static bool pay(struct slice *slice, struct character *character, const struct step *step,
                const struct stroke *stroke, uint64_t coverage_gained)
{
    struct engine *engine = slice->engine;
    struct scene *scene = scenes_get(&engine->world.scenes, step->place.scene);
    /* Where there is no fog, replay draws nothing, so only a payment tells it of a first visit. */
    const bool is_first_visit = character_find_progress(character, scene->id) == NULL;
    struct scene_progress *progress = character_enter_scene(character, scene->id);
    if (progress == NULL) {
        engine_fail_for_memory(engine);
        return false;
    }
    struct earnings earnings = {&engine->world, character,      scene, &step->place,
                                &engine->purse, is_first_visit, false};
    const size_t discovered_before = progress->discoveries.count;
    if (coverage_gained > 0) {
        earnings_pay_ground(&earnings);
    }
    if (scene->plan.rules.atlas != NULL) {
        earnings_explore(&earnings, step, stroke, coverage_gained);
    }
    if (earnings.is_out_of_memory) {
        engine_fail_for_memory(engine);
    }
    for (size_t i = discovered_before; i < progress->discoveries.count; i++) {
        record_write_discovery(&slice->record, step->character, progress->discoveries.items[i]);
    }
    if (earnings.has_changed) {
        record_write_payment(&slice->record,
                             &(struct payment){step->character, character->summary.xp,
                                               character->summary.last_award, progress->progress});
    }
    return earnings.has_changed;
}

/* Returns whether it is outside the scene. */
static bool count_sample(struct slice *slice, const struct sample *sample)
{
    struct cell cell;
    const bool is_outside =
        !geometry_find_cell(&slice->batch->scene->plan.geometry, sample->x, sample->z, &cell);
    slice->stream->summary.tally.outside += is_outside;
    slice->engine->counts->outside += is_outside;
    slice->engine->counts->samples++;
    return is_outside;
}

/* Then its trail may lie in a closed instance that had the same number. */
static bool is_new_to(const struct character *character, struct map_key key)
{
    const struct map *map = character_find_map(character, key);
    return map == NULL || map->summary.coverage[PLANE_WALKED] == 0;
}

int64_t stride_take(struct slice *slice, const struct party *party, const struct sample *sample)
{
    struct engine *engine = slice->engine;
    struct character *character = party->character;
    const struct scene *scene = slice->batch->scene;
    struct step step = world_plan_step(&engine->world, character, scene, slice->stream->summary.id,
                                       slice->batch->instance, sample);
    step.run = slice->run;
    if (step.run != 0 && step.kind == STEP_SWEEPS && is_new_to(character, step_map(&step))) {
        step.kind = STEP_LANDS;
    }
    const struct stroke stroke =
        trail_stroke(&character->summary.trail, &step, &scene->plan.geometry);
    const uint64_t work = checkpoint_work_of(&stroke, &scene->plan.geometry);
    const uint64_t awards_before = engine->counters.award;
    const bool sees = step.radius != 0;
    step.radius = scene->plan.rules.reveal == REVEAL_ALL ? 0 : step.radius;
    /* A miss is journalled as revealing nothing, so the scene's bounds can still be put right. */
    struct step journalled = step;
    if (count_sample(slice, sample) && stroke_bounds(&stroke, &scene->plan.geometry).width == 0) {
        journalled.radius = 0;
    }

    checkpoint_note_change(engine, character, slice->record.number);
    engine->work += work;
    record_write_step(&slice->record, &journalled);
    trail_advance(&character->summary.trail, &step);

    uint64_t gained = 0;
    if (journalled.radius != 0) {
        gained = draw(slice, character, &step, &stroke);
        share(slice, party, &step, &stroke, work);
    }
    const bool may_earn =
        gained > 0 || (sees && (scene->plan.rules.atlas != NULL || step.radius == 0));
    if (may_earn && (pay(slice, character, &step, &stroke, gained) || gained > 0)) {
        cache_note_change(engine, character);
    }
    return (int64_t)(work * (1 + character->group_count) +
                     (engine->counters.award - awards_before) * AWARD_COST_CELLS);
}
