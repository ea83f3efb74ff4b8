#include "protocol/portrait.h"

#include <string.h>

#include "engine/runs.h"
#include "engine/view.h"
#include "world/notes.h"

static const struct map *map_of(const struct sitter *sitter, uint64_t run)
{
    return character_find_map(sitter->owner,
                              (struct map_key){sitter->scene->id, sitter->floor, run});
}

struct version portrait_version(const struct engine *engine, const struct sitter *sitter,
                                const struct version *held)
{
    const struct character *owner = sitter->owner;
    const struct scene_progress *progress = character_find_progress(owner, sitter->scene->id);
    const uint64_t run = runs_find(engine, sitter->scene, sitter->instance);
    const struct map *map = map_of(sitter, run);
    struct version version = {
        .epoch = view_epoch(engine, owner, map, run == RUN_NONE ? 0 : run),
        .run = run,
        .atlas_version = sitter->scene->atlas_version,
        .revision = map ? map->summary.revision : 0,
        .xp = owner->summary.xp,
        .tier = character_is_group(owner) ? 0 : character_tier(owner, &engine->world.tiers),
        .perks_version = engine->world.perks_version,
        .discovery_count = progress ? progress->discoveries.count : 0,
        .group_count = owner->group_count,
    };
    /* The empty map of an instance that is not open must be later than any that it had. */
    if (run == RUN_NONE) {
        version.epoch =
            MAX_OF(version.epoch, held->run == RUN_NONE ? held->epoch : engine->counters.epoch);
    }
    version.landmark_tier = sitter->scene->plan.rules.atlas ? version.tier : 0;
    memcpy(version.groups, owner->groups, owner->group_count * sizeof *owner->groups);
    return version;
}

bool version_needs_whole(const struct version *held, const struct version *now)
{
    return held->epoch != now->epoch || held->run != now->run ||
           held->atlas_version != now->atlas_version || held->landmark_tier != now->landmark_tier ||
           held->discovery_count > now->discovery_count;
}

bool version_equal(const struct version *a, const struct version *b)
{
    return !version_needs_whole(a, b) && a->revision == b->revision && a->xp == b->xp &&
           a->tier == b->tier && a->perks_version == b->perks_version &&
           a->discovery_count == b->discovery_count &&
           memcmp(a->groups, b->groups, sizeof a->groups) == 0;
}

struct listing {
    struct snapshot *snapshot;
    const struct atlas *atlas;
    const struct map *map;
    const struct notes *notes;
    bool has_no_fog;
    bool has_failed;
};

static bool is_on_discovered_ground(const struct listing *listing, const struct landmark *landmark)
{
    struct cell cell;
    return listing->map != NULL &&
           geometry_find_cell(&listing->snapshot->geometry, landmark->x, landmark->z, &cell) &&
           cell_is_discovered(map_cell(listing->map, cell));
}

static void list_landmark(void *context, const struct landmark *landmark)
{
    struct listing *listing = context;
    const bool is_found = notes_have_found(listing->notes, listing->atlas, landmark);
    if (!is_found && (landmark->tier > listing->snapshot->tier ||
                      !(listing->has_no_fog || is_on_discovered_ground(listing, landmark)))) {
        return;
    }
    struct snapshot_landmark listed = {.x = landmark->x,
                                       .y = landmark->y,
                                       .z = landmark->z,
                                       .is_region = landmark->is_region,
                                       .is_found = is_found};
    memcpy(listed.id, landmark->id, sizeof listed.id);
    memcpy(listed.name, landmark->name, sizeof listed.name);
    memcpy(listed.kind, landmark->kind, sizeof listed.kind);
    listing->has_failed |= !ARRAY_PUSH(&listing->snapshot->landmarks, listed);
}

/* The rectangle around an update's tiles. A run that wraps takes in whole rows. */
static struct cell_rect changed_rect(const struct snapshot *snapshot)
{
    const uint32_t across = (snapshot->geometry.cells_x + TILE_SIDE - 1) / TILE_SIDE;
    struct cell least = {UINT32_MAX, UINT32_MAX};
    struct cell most = {0, 0};
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        const struct tiles *tiles = &snapshot->planes[plane];
        const size_t singles = tiles->numbers.count;
        for (size_t i = 0; i < singles + tiles->clear_runs.count / 2; i++) {
            const uint32_t *run = i < singles ? NULL : &tiles->clear_runs.items[2 * (i - singles)];
            const uint32_t first = run ? run[0] : tiles->numbers.items[i];
            const uint32_t last = run ? run[0] + run[1] - 1 : first;
            const bool wraps = first / across != last / across;
            least = (struct cell){MIN_OF(least.x, wraps ? 0 : first % across),
                                  MIN_OF(least.z, first / across)};
            most = (struct cell){MAX_OF(most.x, wraps ? across - 1 : last % across),
                                 MAX_OF(most.z, last / across)};
        }
    }
    if (least.x > most.x) {
        return (struct cell_rect){0};
    }
    const struct cell from = {least.x * TILE_SIDE, least.z * TILE_SIDE};
    return (struct cell_rect){
        from.x, from.z, MIN_OF((most.x + 1) * TILE_SIDE, snapshot->geometry.cells_x) - from.x,
        MIN_OF((most.z + 1) * TILE_SIDE, snapshot->geometry.cells_z) - from.z};
}

static bool is_within(const struct geometry *geometry, const struct landmark *landmark,
                      struct cell_rect rect)
{
    struct cell cell;
    return geometry_find_cell(geometry, landmark->x, landmark->z, &cell) &&
           cell.x - rect.x < rect.width && cell.z - rect.z < rect.depth;
}

static bool copy_landmarks(const struct sitter *sitter, const struct map *map,
                           const struct version *base, struct snapshot *snapshot)
{
    const struct scene *scene = sitter->scene;
    const struct geometry *geometry = &scene->plan.geometry;
    struct scene_progress *progress = character_find_progress(sitter->owner, scene->id);
    const bool has_found_any = progress != NULL && progress->discoveries.count > 0;
    struct listing listing = {
        .snapshot = snapshot,
        .atlas = scene->plan.rules.atlas,
        .map = map,
        .notes = has_found_any ? notes_get(progress, scene) : NULL,
        .has_no_fog = scene->plan.rules.reveal == REVEAL_ALL,
    };
    const struct cell_rect rect =
        snapshot->is_update ? changed_rect(snapshot)
                            : (struct cell_rect){0, 0, geometry->cells_x, geometry->cells_z};
    if (rect.width > 0) {
        atlas_visit_within(listing.atlas, sitter->floor, rect, list_landmark, &listing);
    }
    /* One that is found on ground that was walked before changes no tile. */
    for (size_t i = base->discovery_count;
         has_found_any && snapshot->is_update && i < progress->discoveries.count; i++) {
        const struct landmark *landmark =
            table_find(&listing.atlas->by_key, progress->discoveries.items[i].key);
        if (landmark != NULL && landmark->floor == sitter->floor &&
            !is_within(geometry, landmark, rect)) {
            list_landmark(&listing, landmark);
        }
    }
    return !listing.has_failed && (listing.notes != NULL || !has_found_any);
}

static bool copy_planes(const struct sitter *sitter, const struct map *map,
                        struct snapshot *snapshot)
{
    const uint64_t since = snapshot->is_update ? snapshot->base_revision + 1 : 0;
    const bool has_no_fog = sitter->scene->plan.rules.reveal == REVEAL_ALL;
    for (int plane = 0; map != NULL && plane < (has_no_fog ? PLANE_GIVEN : PLANE_COUNT); plane++) {
        if (tiles_copy(&snapshot->planes[plane], map->planes[plane], since) != FOG_OK) {
            return false;
        }
    }
    if (!has_no_fog || snapshot->is_update) {
        return true;
    }
    struct view everything;
    const bool is_copied =
        view_of_everything(&everything, sitter->scene) == FOG_OK &&
        tiles_copy(&snapshot->planes[PLANE_GIVEN], everything.cells, 0) == FOG_OK;
    view_free(&everything);
    return is_copied;
}

static bool copy_perks(const struct perks *perks, struct snapshot *snapshot)
{
    for (size_t i = 0; i < perks->count; i++) {
        struct snapshot_perk perk;
        memcpy(perk.name, perks->items[i].name, sizeof perk.name);
        memcpy(perk.value, perks->items[i].value, sizeof perk.value);
        if (!ARRAY_PUSH(&snapshot->perks, perk)) {
            return false;
        }
    }
    return true;
}

enum fog_status portrait_take(const struct engine *engine, const struct sitter *sitter,
                              const struct version *base, const struct version *now,
                              struct snapshot *snapshot, size_t *bytes)
{
    const int64_t owner = sitter->owner->summary.id;
    const struct map *map = map_of(sitter, now->run);
    *snapshot = (struct snapshot){
        .character = owner > 0 ? owner : 0,
        .group = owner < 0 ? -owner : 0,
        .floor = sitter->floor,
        .instance = now->run != 0 ? sitter->instance : 0,
        .geometry = sitter->scene->plan.geometry,
        .epoch = now->epoch,
        .revision = now->revision,
        .is_update = base->epoch != 0,
        .base_revision = base->revision,
        .time_ms = engine->now.wall_ms,
        .sample_time_ms = map ? map->summary.sample_time_ms : 0,
        .xp = now->xp,
        .tier = now->tier,
        .group_count = now->group_count,
    };
    memcpy(snapshot->groups, now->groups, sizeof snapshot->groups);
    text_copy(snapshot->realm, sizeof snapshot->realm, engine->realm);
    text_copy(snapshot->scene, sizeof snapshot->scene, sitter->scene->plan.name);
    const bool is_copied =
        copy_planes(sitter, map, snapshot) &&
        (owner < 0 || copy_perks(&engine->world.tiers.perks[now->tier], snapshot)) &&
        (sitter->scene->plan.rules.atlas == NULL || copy_landmarks(sitter, map, base, snapshot));

    *bytes = snapshot->landmarks.count * sizeof(struct snapshot_landmark);
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        *bytes += snapshot->planes[plane].cells.size +
                  snapshot->planes[plane].clear_runs.count * sizeof(uint32_t);
    }
    return is_copied ? FOG_OK : FOG_NO_MEMORY;
}
