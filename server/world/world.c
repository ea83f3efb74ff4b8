#include "world/world.h"

#include <inttypes.h>
#include <math.h>

/* Any two times can then be subtracted, and JavaScript holds each exactly. */
static const int64_t time_limit_ms = INT64_C(1) << 53;

static enum fog_status check_values(const struct scene *scene, const struct sample *sample,
                                    struct fog_error *error)
{
    if (!isfinite(sample->x) || !isfinite(sample->y) || !isfinite(sample->z)) {
        return error_fail(error, FOG_INVALID, "the position (%g, %g, %g) is not finite", sample->x,
                          sample->y, sample->z);
    }
    if (sample->time_ms <= -time_limit_ms || sample->time_ms >= time_limit_ms) {
        return error_fail(error, FOG_INVALID, "the time %" PRId64 " is not in milliseconds",
                          sample->time_ms);
    }
    if (!(sample->radius >= 0)) {
        return error_fail(error, FOG_INVALID, "the radius %g is not 0 or more", sample->radius);
    }
    if (sample->radius > LIMIT_RADIUS_CELLS * scene->plan.geometry.cell_size) {
        return error_fail(error, FOG_OVER_LIMIT, "a radius of %g m is past the limit of %d cells",
                          sample->radius, LIMIT_RADIUS_CELLS);
    }
    if ((sample->flags & ~(SAMPLE_TELEPORTED | SAMPLE_BLIND)) != 0) {
        return error_fail(error, FOG_INVALID, "the flags 0x%02x are not known", sample->flags);
    }
    return FOG_OK;
}

enum fog_status world_check_sample(const struct scene *scene, const struct sample *sample,
                                   struct fog_error *error)
{
    const enum fog_status status = sample->character > 0
                                       ? check_values(scene, sample, error)
                                       : error_fail(error, FOG_INVALID, "an id must be positive");
    if (status != FOG_OK) {
        error_prefix(error, "character %" PRId64 ": ", sample->character);
    }
    return status;
}

struct step world_plan_step(const struct world *world, const struct character *character,
                            const struct scene *scene, uint64_t stream, uint64_t instance,
                            const struct sample *sample)
{
    const struct scene_rules *rules = &scene->plan.rules;
    struct step step = {
        .character = sample->character,
        .stream = stream,
        .place = {.scene = scene->id,
                  .floor = trail_find_floor(rules, sample->y),
                  .instance = instance,
                  .time_ms = sample->time_ms,
                  .x = sample->x,
                  .y = sample->y,
                  .z = sample->z},
        .radius = sample->radius > 0 ? sample->radius
                                     : xp_sight_radius(&world->tiers, rules, character->summary.xp),
    };
    trail_judge(&character->summary.trail, rules, sample->flags & SAMPLE_TELEPORTED,
                sample->flags & SAMPLE_BLIND, &step);
    return step;
}

static enum fog_status reveal(const struct world *world, struct character *character,
                              const struct step *step, uint64_t record, uint64_t *coverage_gained)
{
    const struct scene *scene = scenes_get(&world->scenes, step->place.scene);
    const struct stroke stroke = trail_stroke(&character->summary.trail, step);
    struct map *map = character_enter_map(character, scene, step->place.floor);
    if (map == NULL || character_enter_scene(character, scene->id) == NULL ||
        grid_reveal(map->planes[PLANE_WALKED], world->kernel, &stroke, record, coverage_gained) !=
            FOG_OK) {
        return FOG_NO_MEMORY;
    }
    if (*coverage_gained > 0) {
        map->summary.coverage[PLANE_WALKED] += *coverage_gained;
        map->summary.revision = record;
        map->summary.sample_time_ms = step->place.time_ms;
        map->is_unsaved = true;
    }
    return FOG_OK;
}

enum fog_status world_take_step(const struct world *world, struct character *character,
                                const struct step *step, uint64_t record, uint64_t *coverage_gained)
{
    *coverage_gained = 0;
    if (step->radius > 0 && reveal(world, character, step, record, coverage_gained) != FOG_OK) {
        return FOG_NO_MEMORY;
    }
    trail_advance(&character->summary.trail, step);
    return FOG_OK;
}

bool world_pay_ground(const struct world *world, struct character *character,
                      const struct step *step, uint64_t position, struct award *award)
{
    const struct scene_plan *plan = &scenes_get(&world->scenes, step->place.scene)->plan;
    struct scene_progress *scene = character_find_progress(character, step->place.scene);
    struct progress *progress = &scene->progress;
    const uint64_t coverage = character_walked_coverage(character, step->place.scene);
    if (!xp_pay_ground(progress, &plan->rules, geometry_area(&plan->geometry, coverage))) {
        return false;
    }
    scene->is_unsaved = true;
    struct character_summary *summary = &character->summary;
    summary->xp += plan->rules.award_xp;
    *award = (struct award){
        .position = position,
        .previous = summary->last_award,
        .character = summary->id,
        .kind = AWARD_GROUND,
        .resets = progress->resets,
        .ordinal = progress->ground_awards,
        .xp = plan->rules.award_xp,
        .total_xp = summary->xp,
        .tier = xp_tier(&world->tiers, summary->xp),
        .place = step->place,
    };
    /* Ground that is worth nothing is still used up, but gets no row in the ledger. */
    if (award->xp != 0) {
        summary->last_award = position;
    }
    return true;
}

void world_free(struct world *world)
{
    for (size_t i = 0; i < world->characters.capacity; i++) {
        character_destroy(world->characters.slots[i].value);
    }
    table_free(&world->characters);
    scenes_free(&world->scenes);
}
