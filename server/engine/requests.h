/* What the engine asks of the store. Each request owns all that it points to, but the geometry. */
#ifndef FOG_ENGINE_REQUESTS_H
#define FOG_ENGINE_REQUESTS_H

#include "engine/audit.h"
#include "engine/waiter.h"
#include "grid/block.h"
#include "world/character.h"

/* The last of each thing that the realm numbers. */
struct counters {
    uint64_t record;
    uint64_t award;
    uint64_t stream;
    uint64_t epoch;
};

/* How far a stream has come. */
struct tally {
    uint64_t number;
    uint64_t refused;
    uint64_t outside;
};

struct stream_summary {
    uint64_t id;
    char subject[NAME_SIZE];
    char name[NAME_SIZE];
    struct tally tally;
    int64_t seen_ms; /* On the wall clock. */
    bool is_closed;
};

/* A stored block that failed its checks or, with `number` -1, a plane that lacks some. */
struct damage {
    int64_t character;
    uint32_t scene;
    uint32_t floor;
    enum plane plane;
    int64_t number;
};

struct saved_progress {
    int64_t character;
    struct progress progress;
};

struct saved_leash {
    int64_t character;
    struct leash leash;
};

/* A player's refused sample. */
struct evidence {
    int64_t character;
    int64_t time_ms;
    bool opens_incident; /* The sample before it was accepted. */
    char address[64];
    struct spot from;
    struct spot to;
    struct verdict verdict;
};

struct saved_map {
    int64_t character;
    struct map_summary summary;
    size_t block_counts[PLANE_COUNT]; /* How many of the commit's next blocks are each plane's. */
    bool is_wholly_explored[PLANE_COUNT]; /* Such a plane is stored with no blocks. */
};

/* One transaction. */
struct commit {
    struct job job;
    struct engine *engine;
    struct link waiters;
    uint64_t number;
    int64_t time_ms;

    struct counters counters;
    struct buffer records;
    ARRAY(struct award) awards;
    ARRAY(struct audit_entry) audit;
    ARRAY(struct evidence) evidence;
    ARRAY(uint64_t) ended_streams;
    ARRAY(struct stream_summary) streams;

    /* Checkpoints, and the journal that they make needless. */
    ARRAY(struct damage) damage;
    ARRAY(struct character_summary) characters;
    ARRAY(struct saved_progress) progress;
    ARRAY(struct saved_leash) leashes;
    ARRAY(struct saved_map) maps;
    struct packed_blocks blocks;
    uint64_t last_needless_record;

    struct fog_error error; /* The result. */
};

/* A character, and the cells of one of its maps. */
struct load {
    struct job job;
    struct engine *engine;
    struct link waiters;

    int64_t id;
    uint32_t scene; /* 0 for no map. */
    uint32_t floor;
    const struct geometry *geometry;

    /* The results. A character that is not stored comes back empty. */
    struct character *character;
    ARRAY(struct damage) damage; /* What was left out of the map. */
    struct fog_error error;
};

/* Each starts a request, and returns before it finishes. */
struct engine_ports {
    void *context;
    void (*commit)(void *context, struct commit *commit);
    void (*load)(void *context, struct load *load);
};

#endif
