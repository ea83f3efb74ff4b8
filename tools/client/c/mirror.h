/* What a fog_map is made of. mirror.c keeps it true to the daemon's, drawing.c adds what is
 * only drawn, and map.c answers from it. */
#ifndef FOG_CLIENT_MIRROR_H
#define FOG_CLIENT_MIRROR_H

#include "client/c/fog.h"
#include "wire/snapshot.h"

/* Replaced whole by a new epoch. */
struct mirror_ground {
    struct geometry geometry;
    struct grid *planes[PLANE_COUNT];
    struct grid *drawn;          /* Both planes and the local reveals. NULL while there are none. */
    struct cell_rect drawn_rect; /* Holds every local reveal. */
};

struct fog_map {
    struct fog_map_info info;
    struct mirror_ground *ground; /* NULL until the first snapshot. */
    struct cell_rect dirty;
    struct trusted_keys *trusted; /* Its client's, if it has one. */
    bool has_client;
    /* The map that is wanted. Whatever is empty or 0 is settled by the first snapshot. */
    char realm[NAME_SIZE];
    char scene[NAME_SIZE];
    int64_t character;
    int64_t group;
    uint64_t instance;
    uint32_t floor;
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

/* Gives the map new ground, with these tiles in each plane. False if out of memory. */
bool mirror_replace(struct fog_map *map, const struct geometry *geometry,
                    const struct tiles planes[PLANE_COUNT]);

/* Brings the info's coverage up to date with the ground. */
void mirror_measure(struct fog_map *map);

FOG_MUST_USE enum fog_status mirror_apply(struct fog_map *map, struct bytes encoded,
                                          bool *is_update, struct fog_error *error);

#endif
