/*
 * A real engine over a real SQLite file, with no threads, sockets or clock. Commits and loads are
 * held until the test finishes them, so any order of events can be played.
 */
#ifndef FOG_SUPPORT_RIG_H
#define FOG_SUPPORT_RIG_H

#include "engine/orders.h"
#include "store/database.h"

enum {
    FIELD = 1, /* 400 by 300 m in 4 m cells. */
    TOWER = 2, /* 96 m square in 2 m cells, with a second floor from 10 m up. */
    FEED_SAMPLES = 256,
};

struct rig {
    /* A test may change these before each start. */
    struct engine_limits limits;
    struct tier_rules tiers;
    struct scene_plan plans[2]; /* The rig releases what their rules hold. */

    const char *path;
    struct clock now;
    struct engine *engine;
    struct engine_counts counts;
    struct database writer;
    struct database reader;
    struct commit *commit; /* Held, or NULL. */
    ARRAY(struct load *) loads;
    struct roll *roll;
    struct waiter waiter; /* The source's. */
};

/* A batch with its own columns. It points into itself, so it cannot be copied. */
struct feed {
    struct batch batch;
    int64_t character[FEED_SAMPLES];
    int64_t time_ms[FEED_SAMPLES];
    float x[FEED_SAMPLES];
    float y[FEED_SAMPLES];
    float z[FEED_SAMPLES];
    float radius[FEED_SAMPLES];
    uint8_t flags[FEED_SAMPLES];
};

/* On a new file, and not yet started. Each 1,000 square metres pay 10 XP. */
struct rig *rig_create(void);
void rig_destroy(struct rig *rig);

/* Opens the file and recovers. */
FOG_MUST_USE enum fog_status rig_try_start(struct rig *rig, struct fog_error *error);
struct rig *rig_start(struct rig *rig);

/* Loses whatever has not been written. */
void rig_crash(struct rig *rig);

/* Checkpoints everyone first. */
void rig_stop(struct rig *rig);

void rig_finish_commit(struct rig *rig);
void rig_finish_load(struct rig *rig, size_t index);
void rig_finish_roll(struct rig *rig);

/* Commits and loads until there is nothing more to do. Says whether there was anything. */
bool rig_settle(struct rig *rig);
void rig_tick(struct rig *rig, int64_t elapsed_ms);

/* Settles, and lets time pass if it must, until the source is woken. */
void rig_wait(struct rig *rig);
bool rig_is_waiting(const struct rig *rig);

/* Made if need be. */
struct stream *rig_stream(struct rig *rig, const char *name);

void feed_open(struct feed *feed, const struct rig *rig, uint32_t scene, uint64_t first_number);
void feed_add(struct feed *feed, struct sample sample);

/* One slice. Like a session, it does not ask again until it has been woken. */
enum applied rig_apply(struct rig *rig, const char *stream, struct feed *feed, int64_t budget);

/* Applies a stream's next sample, settling only if it has to wait. */
void rig_send(struct rig *rig, const char *stream, uint32_t scene, struct sample sample);

/* The same for a command on stream "a". It must not be refused. */
void rig_order(struct rig *rig, struct order order);

/* Works, and lets time pass if it must, until no reset of everyone is under way. */
void rig_sweep(struct rig *rig);

const struct scene *rig_scene(const struct rig *rig, uint32_t scene);

/* Stream "a" walks the character east across the field, 10 m a second from 0 s. */
void rig_walk(struct rig *rig, int64_t character, float z);

/* Loaded if need be, and borrowed until the rig next moves. */
struct character *rig_character(struct rig *rig, int64_t id, uint32_t scene, uint32_t floor);
uint64_t rig_coverage(struct rig *rig, int64_t id, uint32_t scene, uint32_t floor);

/* On a connection of their own, as another program would. The first gives one integer. */
int64_t rig_ask(const struct rig *rig, const char *sql);
void rig_tamper(const struct rig *rig, const char *sql);

#endif
