#include "world/arrears.h"

#include <math.h>

struct reckoning {
    struct earnings *earnings;
    struct scene_progress *held;
    const struct atlas *atlas;
    const struct grid *walked;
    int64_t kept_xp;
};

/* XP that neither ground nor a present discovery accounts for was paid for one since forgotten. */
static int64_t kept_for_discoveries(const struct scene_progress *held)
{
    int64_t xp = held->progress.xp - held->progress.ground_xp;
    for (size_t i = 0; i < held->discoveries.count; i++) {
        xp -= held->discoveries.items[i].xp;
    }
    return MAX_OF(xp, 0);
}

/* Makes the discovery out of the kept XP, if that covers it. The multiplier may have changed. */
static bool redeem(struct reckoning *reckoning, uint64_t key, int64_t base_xp)
{
    const int64_t xp_now =
        llround((double)base_xp * reckoning->earnings->character->summary.multiplier);
    if (reckoning->held->progress.resets == 0 || reckoning->kept_xp < MIN_OF(base_xp, xp_now)) {
        return false;
    }
    const struct discovery discovery = {key, MIN_OF(MIN_OF(base_xp, xp_now), reckoning->kept_xp)};
    reckoning->kept_xp -= discovery.xp;
    reckoning->earnings->is_out_of_memory |=
        !notes_add(reckoning->held, reckoning->atlas, discovery);
    return true;
}

/* One that was never paid for is left to the character's next sample there. */
static void redeem_goal(struct reckoning *reckoning, uint64_t goal, const struct area *area,
                        const struct milestones *milestones, uint64_t explorable_cells)
{
    const struct mask *mask = reckoning->atlas->masks[reckoning->earnings->place->floor];
    const uint64_t cells = completion_count_discovered(reckoning->walked, mask, area);
    for (size_t i = 0; i < milestones->count; i++) {
        const struct milestone *milestone = &milestones->items[i];
        const uint64_t key = notes_milestone_key(goal, milestone->percent);
        if (cells >= notes_milestone_cells(explorable_cells, milestone->percent) &&
            !notes_have_reached(reckoning->held->notes, key)) {
            redeem(reckoning, key, milestone->xp);
        }
    }
}

static void redeem_region(void *reckoning, const struct landmark *region)
{
    redeem_goal(reckoning, region->key, &region->area, &region->milestones,
                region->explorable_cells);
}

static void pay_discoveries(struct reckoning *reckoning, const struct snapshot *snapshot)
{
    const struct atlas *atlas = reckoning->atlas;
    const uint32_t floor = reckoning->earnings->place->floor;
    for (size_t i = 0; i < snapshot->landmarks.count; i++) {
        const struct snapshot_landmark *listed = &snapshot->landmarks.items[i];
        const struct landmark *landmark = listed->is_found ? atlas_find(atlas, listed->id) : NULL;
        if (landmark != NULL && !notes_have_found(reckoning->held->notes, atlas, landmark) &&
            !redeem(reckoning, landmark->key, landmark->xp)) {
            earnings_recall(reckoning->earnings, landmark);
        }
    }
    if (reckoning->held->progress.resets > 0) {
        atlas_visit_goals(atlas, floor, geometry_rect(&snapshot->geometry), redeem_region,
                          reckoning);
        redeem_goal(reckoning, notes_floor_key(floor), &(struct area){0}, &atlas->milestones,
                    atlas->explorable_cells[floor]);
    }
}

void arrears_pay(struct earnings *earnings, const struct snapshot *snapshot)
{
    const struct scene *scene = earnings->scene;
    struct character *character = earnings->character;
    struct scene_progress *held = character_find_progress(character, scene->id);
    struct progress *progress = &held->progress;
    const double area =
        geometry_area(&scene->plan.geometry, character_walked_coverage(character, scene->id));
    const double already_paid = fmin(fmax(area - progress->paid_area, 0), progress->kept_area);
    progress->paid_area += already_paid;
    progress->kept_area -= already_paid;
    held->is_unsaved = true;
    earnings_pay_ground(earnings);

    notes_discard(held); /* Its countdowns were for the map that has gone. */
    if (scene->plan.rules.atlas == NULL) {
        return;
    }
    if (notes_get(held, scene) == NULL) {
        earnings->is_out_of_memory = true;
        return;
    }
    const struct map *map =
        character_find_map(character, (struct map_key){scene->id, earnings->place->floor, 0});
    pay_discoveries(&(struct reckoning){earnings, held, scene->plan.rules.atlas,
                                        map->planes[PLANE_WALKED], kept_for_discoveries(held)},
                    snapshot);
}
