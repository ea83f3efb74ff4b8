/*
 * What a fog_map is made of. admission.c decides whether a snapshot belongs, mirror.c applies it,
 * drawing.c adds what is only drawn, and map.c answers from it.
 */
#ifndef FOG_CLIENT_MIRROR_H
#define FOG_CLIENT_MIRROR_H

#include "client/c/legend.h"

struct fog_map {
    struct fog_map_info info;
    struct client_layers *layers; /* NULL until the first snapshot. */
    struct client_legend legend;
    struct cell_rect dirty;
    struct trusted_keys *trusted; /* Its client's, if it has one. */
    bool has_client;
    /* The map that is wanted. Whatever is empty or 0, but `group`, the first snapshot settles. */
    char realm[NAME_SIZE];
    char scene[NAME_SIZE];
    int64_t character;
    int64_t group;
    uint64_t instance;
    uint32_t floor;
    /* What the info points to. */
    int64_t groups[LIMIT_GROUPS];
    struct fog_perk perks[SNAPSHOT_MAX_PERKS];
    struct snapshot_perk perk_text[SNAPSHOT_MAX_PERKS];
    /* Only a load generator sets this, to check one update's signature in so many. */
    uint32_t verify_one_in;
    uint32_t updates;
};

/* A map without a client. */
struct lone_map {
    struct fog_map map;
    struct trusted_keys trusted;
};

FOG_MUST_USE enum fog_status mirror_init(struct fog_map *map, const struct fog_map_options *options,
                                         struct trusted_keys *trusted, struct fog_error *error);
void mirror_free(struct fog_map *map);

/* Starts the map afresh, with these tiles in its own layer. False if out of memory. */
bool mirror_replace(struct fog_map *map, const struct geometry *geometry,
                    const struct tiles planes[PLANE_COUNT]);

/* Brings the info up to date with the layers and the legend. */
void mirror_measure(struct fog_map *map);

/* Refuses a rectangle that leaves the map, or whose rows are longer than `stride`. */
FOG_MUST_USE enum fog_status mirror_check_rect(const struct fog_map *map,
                                               const struct fog_rect *rect, size_t stride,
                                               struct fog_error *error);

/* Whether the latest own snapshot lists the group. */
bool mirror_lists(const struct fog_map *map, int64_t group);

/* The layer that holds a member's group or, for 0, one not in use. LAYER_COUNT if there is none. */
size_t mirror_find_layer(const struct fog_map *map, int64_t group);

/* Refuses a verified snapshot that is of another map, is stale, or follows a gap. */
FOG_MUST_USE enum fog_status mirror_admit(const struct fog_map *map,
                                          const struct snapshot *snapshot, struct fog_error *error);

/* Sets the event's `is_update` and `group`, if it succeeds. */
FOG_MUST_USE enum fog_status mirror_apply(struct fog_map *map, struct bytes encoded,
                                          struct fog_event *event, struct fog_error *error);

#endif
