/* What a subscriber is shown of a map and its owner, copied into a snapshot. */
#ifndef FOG_PROTOCOL_PORTRAIT_H
#define FOG_PROTOCOL_PORTRAIT_H

#include "engine/engine.h"

/* Whose map, and which. Its cells must be loaded. */
struct sitter {
    struct character *owner;
    const struct scene *scene;
    uint32_t floor;
    uint64_t instance;
};

/* What a subscriber holds. Zeroed, it is nothing. */
struct version {
    /* A change to any of these takes a whole snapshot. */
    uint64_t epoch;
    uint64_t run;
    uint64_t atlas_version;
    uint32_t landmark_tier;
    uint32_t resets; /* Which forget discoveries, even where they change no map. */

    uint64_t revision;
    int64_t xp;
    uint32_t tier;
    uint64_t perks_version;
    size_t discovery_count;
    size_t group_count;
    int64_t groups[LIMIT_GROUPS];
};

struct version portrait_version(const struct engine *engine, const struct sitter *sitter,
                                const struct version *held);

bool version_equal(const struct version *a, const struct version *b);
bool version_needs_whole(const struct version *held, const struct version *now);

/* What has changed since `base`, or all of it. The caller frees the snapshot even on failure. */
FOG_MUST_USE enum fog_status portrait_take(const struct engine *engine, const struct sitter *sitter,
                                           const struct version *base, const struct version *now,
                                           struct snapshot *snapshot, size_t *bytes);

#endif
