/*
 * A character that is in an instance, or a ward: where it is, and whom it sees for.
 *
 * A presence holds all that sight needs, so its character may leave memory while it stands there.
 */
#ifndef FOG_LIVE_PRESENCE_H
#define FOG_LIVE_PRESENCE_H

#include "live/buckets.h"
#include "live/glance.h"
#include "rules/trail.h"

enum {
    LIMIT_PRESENCES = 1 << 20
};

struct presence {
    /* What another's move reads comes first. `sees` holds only while it is fresh. */
    bool is_fresh;
    bool has_field; /* As it has whenever it is fresh. */
    bool is_told;   /* Its onlookers have heard of a change that none has yet read. */
    struct cell_set field;
    struct roster sees; /* With itself. */

    int64_t character; /* 0 for a ward. */
    struct instance *instance;
    struct stance stance;
    struct post post;
    struct eye eye;
    struct cell_rect reach; /* Empty if it is off the grid, like the next. */
    struct span span;
    /* Among walls alone, two of one kin see each other or neither does. 0 is kin to nobody. */
    uint32_t kin;
    bool owes_kin;    /* It has moved, and they have yet to hear of it. */
    struct pace move; /* As in its trail. */
    bool owes_look;   /* The weather has changed around it since its last sample. */
    uint8_t exposure; /* A bit for each layer whose effect it is in. */
    size_t team_count;
    struct team *teams[LIMIT_GROUPS];

    int64_t time_ms;  /* Of its last sample, on its source's clock. */
    int64_t heard_ms; /* On the steady clock. */
    uint64_t rank;    /* Who looks first. Characters by id, then wards as they were placed. */
    struct link member;
    struct link heard;
    struct link looking;
};

static inline struct presence *presence_find(const struct live *live, int64_t character)
{
    return table_find(&live->presences, (uint64_t)character);
}

static inline bool presence_sees(const struct presence *presence)
{
    return presence->post.is_on_grid && presence->stance.radius > 0;
}

/* Nowhere yet, and in no group. The character must not be present. NULL if it cannot be added. */
struct presence *presence_add(struct instance *instance, int64_t character);

/* Allows NULL. */
void presence_remove(struct presence *presence);

void presence_place(struct presence *presence, const struct stance *stance);

/* The same, but call vision_catch_up before anything else changes or is read. */
void presence_step(struct presence *presence, const struct stance *stance);

/* Keeps a character from leaving for quiet. */
void presence_hear(struct presence *presence, int64_t time_ms, int64_t steady_ms);

void presence_set_groups(struct presence *presence, const int64_t *groups, size_t count);

#endif
