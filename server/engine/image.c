#include "engine/image.h"

#include <string.h>

static bool save_map(const struct world *world, const struct character *character, struct map *map,
                     struct commit *commit)
{
    const struct scene *scene = scenes_get(&world->scenes, map->summary.key.scene);
    const uint64_t since = map->is_replaced ? 0 : character->summary.saved_record + 1;
    struct saved_map saved = {.character = character->summary.id,
                              .summary = map->summary,
                              .is_replaced = map->is_replaced};
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        const size_t before = commit->blocks.blocks.count;
        saved.is_wholly_explored[plane] =
            map->summary.coverage[plane] == geometry_full_coverage(&scene->plan.geometry);
        if (!saved.is_wholly_explored[plane] &&
            block_pack_changed(map->planes[plane], since, &commit->blocks) != FOG_OK) {
            return false;
        }
        saved.block_counts[plane] = commit->blocks.blocks.count - before;
    }
    map->is_unsaved = map->is_replaced = false;
    return ARRAY_PUSH(&commit->maps, saved);
}

/* Replay may yet need the map of a closed instance, so it is saved one last time. */
static bool save_maps(const struct world *world, struct character *character, struct commit *commit)
{
    for (size_t i = character->maps.count; i-- > 0;) {
        struct map *map = &character->maps.items[i];
        if (map->is_unsaved && !save_map(world, character, map, commit)) {
            return false;
        }
        if (!world_map_lives(world, map->summary.key)) {
            map_unload(map);
            *map = character->maps.items[--character->maps.count];
        }
    }
    return true;
}

static bool save_progress(int64_t character, struct scene_progress *scene, struct commit *commit)
{
    const size_t count = scene->discoveries.count;
    struct saved_progress saved = {
        .character = character,
        .progress = scene->progress,
        .first_chunk = scene->saved_discoveries / DISCOVERIES_A_CHUNK,
        .has_discoveries_to_save = count != scene->saved_discoveries || scene->has_forgotten,
    };
    for (size_t i = saved.first_chunk * DISCOVERIES_A_CHUNK;
         saved.has_discoveries_to_save && i < count; i++) {
        if (!ARRAY_PUSH(&commit->discoveries, scene->discoveries.items[i])) {
            return false;
        }
        saved.discovery_count++;
    }
    scene->saved_discoveries = count;
    scene->is_unsaved = scene->has_forgotten = false;
    return ARRAY_PUSH(&commit->progress, saved);
}

static bool save_groups(struct character *character, struct commit *commit)
{
    struct saved_groups saved = {.character = character->summary.id,
                                 .count = character->group_count};
    memcpy(saved.groups, character->groups, sizeof saved.groups);
    character->upkeep.has_unsaved_groups = false;
    return ARRAY_PUSH(&commit->groups, saved);
}

enum fog_status image_save(const struct world *world, struct character *character, uint64_t record,
                           struct commit *commit)
{
    const int64_t id = character->summary.id;
    bool has_room = save_maps(world, character, commit);
    for (size_t i = 0; has_room && i < character->progress.count; i++) {
        struct scene_progress *scene = &character->progress.items[i];
        has_room = !scene->is_unsaved || save_progress(id, scene, commit);
    }
    if (has_room && character->upkeep.has_unsaved_groups) {
        has_room = save_groups(character, commit);
    }
    if (has_room && character->leash != NULL) {
        has_room = ARRAY_PUSH(&commit->leashes, (struct saved_leash){id, *character->leash});
    }
    character->summary.saved_record = record;
    character->upkeep.is_erased &= !character_is_known(character);
    if (has_room && !character->upkeep.is_erased) {
        has_room = ARRAY_PUSH(&commit->characters, character->summary);
    }
    return has_room ? FOG_OK : FOG_NO_MEMORY;
}
