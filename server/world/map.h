/* One owner's fog on one floor of one scene, in two planes. */
#ifndef FOG_WORLD_MAP_H
#define FOG_WORLD_MAP_H

#include "grid/area.h"
#include "wire/snapshot.h"

struct map_key {
    uint32_t scene; /* 0 names no map. */
    uint32_t floor;
    uint64_t run; /* Where maps last as long as their instance, that of the instance. Else 0. */
};

#define NO_MAP ((struct map_key){0})

/* All that is stored of a map but its cells. */
struct map_summary {
    struct map_key key;
    uint64_t epoch; /* Its own. The realm's, its owner's or its run counts instead if later. */
    uint64_t revision;
    int64_t sample_time_ms; /* Of the last sample that changed it. */
    uint64_t coverage[PLANE_COUNT];
};

struct map {
    struct map_summary summary;
    struct grid *planes[PLANE_COUNT]; /* NULL until loaded. */
    bool is_unsaved;
    bool is_replaced; /* Its stored blocks are void, and all of it is to be saved. */
};

static inline bool map_key_equal(struct map_key a, struct map_key b)
{
    return a.scene == b.scene && a.floor == b.floor && a.run == b.run;
}

static inline bool map_is_loaded(const struct map *map)
{
    return map->planes[PLANE_WALKED] != NULL && map->planes[PLANE_GIVEN] != NULL;
}

/* The lesser of its planes. */
uint8_t map_cell(const struct map *map, struct cell cell);

void map_unload(struct map *map);

/* To be called after its planes have been lowered with `record` as the stamp. */
void map_note_gain(struct map *map, uint64_t record);

/* Takes the planes in place of its own, in a new epoch. If either is NULL, it only frees them. */
FOG_MUST_USE enum fog_status map_replace(struct map *map, struct grid *walked, struct grid *given,
                                         uint64_t epoch);

/* Gives `to` whatever `from` has walked or been given in the area. Both must be loaded. */
FOG_MUST_USE enum fog_status map_share(struct map *to, const struct map *from,
                                       const struct area *area, uint64_t record);

#endif
