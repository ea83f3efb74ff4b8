#include "world/character.h"

#include <stdlib.h>

struct character *character_create(int64_t id)
{
    struct character *character = calloc(1, sizeof *character);
    if (character != NULL) {
        character->summary.id = id;
        list_init(&character->upkeep.watchers);
    }
    return character;
}

void character_destroy(struct character *character)
{
    if (character == NULL) {
        return;
    }
    for (size_t i = 0; i < character->maps.count; i++) {
        map_unload(&character->maps.items[i]);
    }
    free(character->maps.items);
    free(character->progress.items);
    free(character->leash);
    free(character);
}

bool character_is_known(const struct character *character)
{
    return character->summary.trail.place.scene != 0 || character->maps.count > 0;
}

struct map *character_find_map(const struct character *character, uint32_t scene, uint32_t floor)
{
    for (size_t i = 0; i < character->maps.count; i++) {
        struct map *map = &character->maps.items[i];
        if (map->summary.scene == scene && map->summary.floor == floor) {
            return map;
        }
    }
    return NULL;
}

struct scene_progress *character_find_progress(const struct character *character, uint32_t scene)
{
    for (size_t i = 0; i < character->progress.count; i++) {
        if (character->progress.items[i].progress.scene == scene) {
            return &character->progress.items[i];
        }
    }
    return NULL;
}

static struct map *add_map(struct character *character, const struct scene *scene, uint32_t floor)
{
    struct map map = {
        .summary = {.scene = scene->id, .floor = floor},
        .planes = {grid_create(&scene->plan.geometry), grid_create(&scene->plan.geometry)},
    };
    if (!map_is_loaded(&map) || !ARRAY_PUSH(&character->maps, map)) {
        map_unload(&map);
        return NULL;
    }
    return &character->maps.items[character->maps.count - 1];
}

struct map *character_enter_map(struct character *character, const struct scene *scene,
                                uint32_t floor)
{
    struct map *map = character_find_map(character, scene->id, floor);
    if (map == NULL && (map = add_map(character, scene, floor)) == NULL) {
        return NULL;
    }
    struct map *front = character->maps.items;
    if (map != front) {
        const struct map displaced = *front;
        *front = *map;
        *map = displaced;
    }
    return front;
}

struct scene_progress *character_enter_scene(struct character *character, uint32_t scene)
{
    struct scene_progress *progress = character_find_progress(character, scene);
    if (progress == NULL) {
        if (!ARRAY_PUSH(&character->progress,
                        (struct scene_progress){.progress.scene = scene, .is_unsaved = true})) {
            return NULL;
        }
        progress = &character->progress.items[character->progress.count - 1];
    }
    struct scene_progress *front = character->progress.items;
    if (progress != front) {
        const struct scene_progress displaced = *front;
        *front = *progress;
        *progress = displaced;
    }
    return front;
}

uint64_t character_walked_coverage(const struct character *character, uint32_t scene)
{
    uint64_t coverage = 0;
    for (size_t i = 0; i < character->maps.count; i++) {
        const struct map_summary *map = &character->maps.items[i].summary;
        coverage += map->scene == scene ? map->coverage[PLANE_WALKED] : 0;
    }
    return coverage;
}

size_t character_memory_bytes(const struct character *character)
{
    size_t bytes = sizeof *character + (character->leash ? sizeof *character->leash : 0) +
                   character->maps.capacity * sizeof(struct map) +
                   character->progress.capacity * sizeof(struct scene_progress);
    for (size_t i = 0; i < character->maps.count; i++) {
        const struct map *map = &character->maps.items[i];
        for (int plane = 0; map_is_loaded(map) && plane < PLANE_COUNT; plane++) {
            bytes += grid_memory_bytes(map->planes[plane]);
        }
    }
    return bytes;
}

bool map_is_loaded(const struct map *map)
{
    return map->planes[PLANE_WALKED] != NULL && map->planes[PLANE_GIVEN] != NULL;
}

void map_unload(struct map *map)
{
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        if (map->planes[plane] != NULL) {
            grid_destroy(map->planes[plane]);
            map->planes[plane] = NULL;
        }
    }
}

uint64_t map_shown_coverage(const struct map *map)
{
    return map->summary.coverage[PLANE_GIVEN] == 0
               ? map->summary.coverage[PLANE_WALKED]
               : grid_joint_coverage(map->planes[PLANE_WALKED], map->planes[PLANE_GIVEN]);
}
