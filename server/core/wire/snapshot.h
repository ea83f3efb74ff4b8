/* A map, or its latest changes, to and from an encoded SignedSnapshot. Safe on any thread. */
#ifndef FOG_WIRE_SNAPSHOT_H
#define FOG_WIRE_SNAPSHOT_H

#include "base/text.h"
#include "grid/tiles.h"
#include "wire/signing.h"

enum plane {
    PLANE_WALKED,
    PLANE_GIVEN,
    PLANE_COUNT,
};

enum {
    SNAPSHOT_MAX_PERKS = 16,
    SNAPSHOT_MAX_LANDMARKS = 100000,
};

struct snapshot_perk {
    char name[32 + 1];
    char value[64 + 1];
};

struct snapshot_landmark {
    char id[64 + 1];
    char name[NAME_SIZE];
    char kind[32 + 1];
    float x;
    float y;
    float z;
    bool is_region;
    bool is_found;
};

/* The fields of the protocol's Snapshot. It owns its planes and arrays. */
struct snapshot {
    char realm[NAME_SIZE];
    int64_t character;
    char scene[NAME_SIZE];
    uint32_t floor;
    struct geometry geometry;
    uint64_t epoch;
    uint64_t revision;
    bool is_update;
    uint64_t base_revision;
    int64_t time_ms;
    int64_t sample_time_ms;
    int64_t xp;
    uint32_t tier;
    struct tiles planes[PLANE_COUNT];
    uint64_t instance;
    int64_t group;
    int64_t groups[LIMIT_GROUPS];
    size_t group_count;
    ARRAY(struct snapshot_perk) perks;
    ARRAY(struct snapshot_landmark) landmarks;
};

/* Whether it is so small that snapshot_sign stores it uncompressed, in tens of microseconds. */
bool snapshot_is_small(const struct snapshot *snapshot);

/* Appends the encoded SignedSnapshot. */
FOG_MUST_USE enum fog_status snapshot_sign(const struct snapshot *snapshot,
                                           const struct signing_key *key, struct buffer *out,
                                           struct fog_error *error);

/*
 * Checks the signature, and only then decodes the payload and checks its names, geometry and tiles.
 * On failure there is nothing to free.
 */
FOG_MUST_USE enum fog_status snapshot_verify(struct bytes encoded,
                                             const struct trusted_keys *trusted,
                                             struct snapshot *snapshot, struct fog_error *error);

/* The same without the signature check, for a load generator that checks only some. */
FOG_MUST_USE enum fog_status snapshot_decode_unverified(struct bytes encoded,
                                                        struct snapshot *snapshot,
                                                        struct fog_error *error);

void snapshot_free(struct snapshot *snapshot);

#endif
