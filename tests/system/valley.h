/* A small world with things to find, for the tests that take ground away again. */
#ifndef FOG_SYSTEM_VALLEY_H
#define FOG_SYSTEM_VALLEY_H

#include <inttypes.h>

#include "store/database.h"
#include "support/orders.h"
#include "support/test.h"

/* A walk along the road, at z = 100, passes the mill and the well and reaches the milestone. */
#define VALLEY_WORLD                                                                               \
    "[cartography]\naward_area = 1000\naward_xp = 10\n"                                            \
    "[scene valley]\nwidth = 400\ndepth = 400\nsight_radius = 20\nfloor_heights = 50\n"            \
    "landmarks = valley.csv\nmilestones = 5:300\n"                                                 \
    "[scene dungeon]\nwidth = 400\ndepth = 400\nsight_radius = 20\nmaps = instance\n"              \
    "[scene cellar]\nwidth = 400\ndepth = 400\nmaps = instance\ninstance_expiry = 300 ms\n"

/* By the first, ground stays in memory and unsaved. By the second, it leaves at once. */
static const char *const valley_servers[] = {
    "",
    "[server]\ncache_size = 1 MiB\ncheckpoint_after = 10 ms\nunload_after = 10 ms\n",
};

enum {
    ROOMY,
    CRAMPED,
    MILL_XP = 1000,
    WELL_XP = 2000,
    MILESTONE_XP = 300,
};

struct valley {
    struct test_daemon daemon;
    struct peer *peer; /* An admin with a stream. */
    int64_t time_ms;
};

static inline struct valley valley_start(int server)
{
    test_write("valley.csv", "id,x,y,z,xp\nmill,50,0,100,1000\nwell,350,0,100,2000\n"
                             "loft,50,60,100,4000\n");
    struct valley valley = {
        .daemon = daemon_start(test_format("%s%s", valley_servers[server], VALLEY_WORLD))};
    valley.peer = peer_open(&valley.daemon, NULL, "zone");
    return valley;
}

static inline void valley_reconnect(struct valley *valley)
{
    peer_close(valley->peer);
    daemon_restart(&valley->daemon);
    valley->peer = peer_open(&valley->daemon, NULL, "zone");
}

/* SIGKILL, once all that was sent is acknowledged. */
static inline void valley_crash(struct valley *valley)
{
    peer_await_acks(valley->peer);
    daemon_kill(&valley->daemon);
    valley_reconnect(valley);
}

/* From west to east, at that height and z. */
static inline void valley_walk_in(struct valley *valley, int64_t character, struct ground where,
                                  float y)
{
    struct peer_sample samples[21];
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        samples[i] = (struct peer_sample){character, valley->time_ms += 1000, (float)i * 20,
                                          where.z, .y = y};
    }
    peer_report(valley->peer, where.scene, where.instance, samples, COUNT_OF(samples));
    peer_await_acks(valley->peer);
}

static inline void valley_walk(struct valley *valley, int64_t character)
{
    valley_walk_in(valley, character, GROUND("valley", .z = 100), 0);
}

/* One integer, read as another program would. */
static inline int64_t valley_ask(const struct valley *valley, const char *sql)
{
    struct database database;
    struct fog_error error;
    ASSERT_OK(database_open(&database, test_format("%s/fog.db", valley->daemon.data), DATABASE_READ,
                            &error));
    const int64_t value = database_read_integer(&database, sql);
    ASSERT_OK(database_end(&database, &error));
    database_close(&database);
    return value;
}

static inline json_t *valley_show(struct valley *valley, int64_t character)
{
    peer_await_acks(valley->peer);
    return peer_call(valley->peer, "show",
                     test_format("{\"character\": \"%" PRId64 "\"}", character));
}

/* It must be the sum of the character's rows in the ledger. */
static inline int64_t valley_xp(struct valley *valley, int64_t character)
{
    const int64_t xp = member_integer(valley_show(valley, character), "xp");
    ck_assert_int_eq(
        valley_ask(valley, test_format("SELECT total(xp) FROM award WHERE character = %" PRId64,
                                       character)),
        xp);
    return xp;
}

/* On the road. */
static inline int valley_fog(struct valley *valley, int64_t character, float x)
{
    peer_await_acks(valley->peer);
    return peer_fog_at(valley->peer, character, "valley", x, 100);
}

/* What a snapshot says, in brief. */
struct glimpse {
    uint64_t epoch;
    bool is_update;
    bool is_empty;
    int64_t xp;
};

static inline struct glimpse valley_glimpse(struct peer *watcher)
{
    struct snapshot snapshot;
    peer_read_snapshot(watcher, &snapshot);
    struct glimpse glimpse = {snapshot.epoch, snapshot.is_update, true, snapshot.xp};
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        glimpse.is_empty &=
            snapshot.planes[plane].numbers.count + snapshot.planes[plane].clear_runs.count == 0;
    }
    snapshot_free(&snapshot);
    return glimpse;
}

/* Reads on to the next epoch, which must be a later one and begin with a whole snapshot. */
static inline struct glimpse valley_next_epoch(struct peer *watcher, struct glimpse before)
{
    struct glimpse glimpse;
    do {
        glimpse = valley_glimpse(watcher);
    } while (glimpse.epoch == before.epoch);
    ck_assert(glimpse.epoch > before.epoch && !glimpse.is_update);
    return glimpse;
}

/* The database must be sound, and no two awards may have one id. */
static inline void valley_finish(struct valley *valley)
{
    peer_await_acks(valley->peer);
    peer_close(valley->peer);
    ck_assert_int_eq(valley_ask(valley, "SELECT count(*) FROM (SELECT 1 FROM award GROUP BY"
                                        " character, scene, resets, kind, ordinal, subject"
                                        " HAVING count(*) > 1)"),
                     0);
    daemon_stop(&valley->daemon);
    const struct outcome check = FOGCTL(&valley->daemon, "check");
    ck_assert_msg(check.exit_code == 0, "%s%s", check.out, check.err);
}

#endif
