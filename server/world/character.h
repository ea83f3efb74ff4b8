/*
 * A character in memory: its totals, its trail, its progress in each scene, and its maps.
 *
 * The list of maps is always whole, but a map's cells are loaded only once they are needed.
 */
#ifndef FOG_WORLD_CHARACTER_H
#define FOG_WORLD_CHARACTER_H

#include "base/array.h"
#include "base/list.h"
#include "rules/leash.h"
#include "rules/xp.h"
#include "wire/snapshot.h"
#include "world/scenes.h"

/* All that is stored of a map but its cells. */
struct map_summary {
    uint32_t scene;
    uint32_t floor;
    uint64_t epoch; /* Its own. The realm's counts instead if that is later. */
    uint64_t revision;
    int64_t sample_time_ms; /* Of the last sample that changed it. */
    uint64_t coverage[PLANE_COUNT];
};

struct map {
    struct map_summary summary;
    struct grid *planes[PLANE_COUNT]; /* NULL until loaded. */
    bool is_unsaved;
};

struct scene_progress {
    struct progress progress;
    bool is_unsaved;
};

/* All that is stored of a character but its progress and maps. */
struct character_summary {
    int64_t id;
    int64_t xp;
    uint64_t last_award;   /* Its position in the ledger, or 0. */
    uint64_t saved_record; /* The stored character holds every record up to this one. */
    struct trail trail;
};

/* The engine's notes on a character, of which the world knows nothing. */
struct upkeep {
    int64_t used_ms;
    int64_t loaded_ms;
    bool is_unreadable;
    uint64_t changed_in_commit;
    struct link watchers;
    size_t counted_bytes;
    struct link unsaved; /* The rest holds while this is listed. */
    uint64_t first_unsaved_record;
    uint64_t unsaved_since_work;
    int64_t unsaved_since_ms;
    uint64_t saved_in_commit;
};

struct character {
    struct character_summary summary;
    ARRAY(struct map) maps;                /* The one last walked comes first. */
    ARRAY(struct scene_progress) progress; /* Likewise. */
    struct upkeep upkeep;
    struct leash *leash; /* NULL unless it has been a player. */
};

/* One that has never been seen. NULL if out of memory. */
struct character *character_create(int64_t id);
void character_destroy(struct character *character);

bool character_is_known(const struct character *character);

/* Borrowed until the character next changes. NULL if there is none. */
struct map *character_find_map(const struct character *character, uint32_t scene, uint32_t floor);
struct scene_progress *character_find_progress(const struct character *character, uint32_t scene);

/* The same, moved to the front and made empty if need be. NULL if out of memory. */
struct map *character_enter_map(struct character *character, const struct scene *scene,
                                uint32_t floor);
struct scene_progress *character_enter_scene(struct character *character, uint32_t scene);

/* Over all the scene's floors. */
uint64_t character_walked_coverage(const struct character *character, uint32_t scene);

size_t character_memory_bytes(const struct character *character);

bool map_is_loaded(const struct map *map);
void map_unload(struct map *map);

/* Of what the character is shown. If ground was given, the map must be loaded. */
uint64_t map_shown_coverage(const struct map *map);

#endif
