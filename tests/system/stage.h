/*
 * A daemon that is put through one of several ordeals while a scenario is played on it.
 *
 * A scenario writes samples and commands with the stage's pen, and has them played. What it then
 * finds must be the same under every ordeal.
 */
#ifndef FOG_SYSTEM_STAGE_H
#define FOG_SYSTEM_STAGE_H

#include <inttypes.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "support/orders.h"
#include "support/test.h"

enum ordeal {
    ONLINE,  /* Everyone stays in memory. */
    OFFLINE, /* Nobody is in memory when the script is played, or when its results are read. */
    KILLED,  /* SIGKILL before the acks and again after them, and all is sent again. */
    CRAMPED, /* Likewise, while others overfill a tiny cache and checkpoints never stop. */
    ORDEAL_COUNT,
};

struct stage {
    enum ordeal ordeal;
    struct test_daemon daemon;
    struct peer pen;
    int written;          /* The other end of the pen's socket. */
    struct buffer script; /* All that was ever written. */
    struct peer *source;
    struct peer *admin;
    int64_t time_ms;
};

typedef void stage_scenario(struct stage *stage);

static inline void stage_connect(struct stage *stage)
{
    stage->source = peer_open(&stage->daemon, NULL, "zone");
    stage->admin = peer_open(&stage->daemon, NULL, NULL);
}

static inline void stage_restart(struct stage *stage)
{
    if (stage->ordeal == OFFLINE) {
        daemon_stop(&stage->daemon);
    } else {
        daemon_kill(&stage->daemon);
    }
    peer_close(stage->source);
    peer_close(stage->admin);
    daemon_restart(&stage->daemon);
    stage_connect(stage);
}

static inline struct stage stage_open(const char *config, enum ordeal ordeal)
{
    const char *cramp = "[server]\ncache_size = 64 KiB\ncheckpoint_after = 1 ms\n"
                        "unload_after = 50 ms\n"
                        "[scene ballast]\nwidth = 9000\ndepth = 9000\naward_xp = 0\n";
    int ends[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    struct stage stage = {
        .ordeal = ordeal,
        .daemon = daemon_start(test_format("%s%s", ordeal == CRAMPED ? cramp : "", config)),
        .pen = {.socket = ends[0], .next_number = 1},
        .written = ends[1],
    };
    stage_connect(&stage);
    return stage;
}

static inline void stage_close(struct stage *stage)
{
    daemon_stop(&stage->daemon);
    buffer_free(&stage->script);
}

/* One character whose map alone is larger than the cache. */
static inline void stage_write_ballast(struct stage *stage)
{
    struct peer_sample samples[30 * 30];
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        const size_t row = i / 30;
        samples[i] = (struct peer_sample){1000000 + (int64_t)stage->pen.next_number, 0,
                                          (float)(i % 30) * 300, (float)row * 300, .radius = 90};
    }
    peer_report(&stage->pen, "ballast", 0, samples, COUNT_OF(samples));
}

static inline void stage_send(struct stage *stage, size_t from)
{
    peer_send_bytes(stage->source, stage->script.data + from, stage->script.size - from);
    stage->source->next_number = stage->pen.next_number;
}

/* Has the daemon carry out what was written since the last time. None of it may be refused. */
static inline void stage_play(struct stage *stage)
{
    const size_t from = stage->script.size;
    if (stage->ordeal == CRAMPED) {
        stage_write_ballast(stage);
    } else if (stage->ordeal == OFFLINE && peer_count(stage->admin, "loaded_characters") > 0) {
        stage_restart(stage);
    }
    for (ssize_t size; (size = recv(stage->written, buffer_reserve(&stage->script, 4096), 4096,
                                    MSG_DONTWAIT)) > 0;) {
        buffer_advance(&stage->script, (size_t)size);
    }
    stage_send(stage, from);
    if (stage->ordeal >= KILLED) {
        PEER_EXPECT(stage->source, ACK);
        stage_restart(stage);
        stage_send(stage, 0);
    }
    peer_await_acks(stage->source);
    if (stage->ordeal == OFFLINE || stage->ordeal == KILLED) {
        stage_restart(stage);
    }
}

static inline void stage_run(const char *config, stage_scenario *scenario)
{
    for (enum ordeal ordeal = 0; ordeal < ORDEAL_COUNT; ordeal++) {
        struct stage stage = stage_open(config, ordeal);
        scenario(&stage);
        stage_close(&stage);
    }
}

/* ---- Writing */

/* A sample that is joined to none. */
static inline void stage_visit(struct stage *stage, int64_t character, const char *scene, float x,
                               float z)
{
    const struct peer_sample sample = {character, stage->time_ms += 1000, x, z,
                                       .flags = FOG__SAMPLE_FLAG__TELEPORTED};
    peer_report(&stage->pen, scene, 0, &sample, 1);
}

/* Eastwards along a row, in joined steps of 50 m. */
static inline void stage_walk(struct stage *stage, int64_t character, const char *scene,
                              float from_x, float to_x, float z)
{
    struct peer_sample samples[128];
    const size_t count = (size_t)((to_x - from_x) / 50) + 1;
    ck_assert_uint_le(count, COUNT_OF(samples));
    for (size_t i = 0; i < count; i++) {
        samples[i] = (struct peer_sample){character, stage->time_ms += 1000, from_x + 50 * (float)i,
                                          z, .flags = i == 0 ? FOG__SAMPLE_FLAG__TELEPORTED : 0};
    }
    peer_report(&stage->pen, scene, 0, samples, count);
}

/* ---- Reading */

static inline json_t *stage_ask(struct stage *stage, const char *call, int64_t character,
                                const char *more)
{
    return peer_call(stage->admin, call,
                     test_format("{\"character\": %" PRId64 "%s%s}", character, more ? ", " : "",
                                 more ? more : ""));
}

static inline int64_t stage_xp(struct stage *stage, int64_t character)
{
    return member_integer(stage_ask(stage, "show", character, NULL), "xp");
}

/* The character's standing in the first of its scenes. */
static inline json_t *stage_scene(struct stage *stage, int64_t character)
{
    return json_array_get(json_object_get(stage_ask(stage, "show", character, NULL), "scenes"), 0);
}

static inline int stage_fog(struct stage *stage, int64_t character, const char *scene, float x,
                            float z)
{
    return peer_fog_at(stage->admin, character, scene, x, z);
}

/* Oldest first, as in "landmark mill 50, milestone 25% 100". */
static inline const char *stage_awards(struct stage *stage, int64_t character)
{
    const json_t *awards = stage_ask(stage, "awards", character, "\"limit\": 1000");
    const char *text = "";
    for (size_t i = json_array_size(awards); i-- > 0;) {
        const json_t *award = json_array_get(awards, i);
        const char *subject = json_string_value(json_object_get(award, "subject"));
        const int percent = (int)json_integer_value(json_object_get(award, "percent"));
        text = test_format("%s%s%s%s%s%s %" PRId64, text, text[0] ? ", " : "",
                           member_text(award, "kind"), subject && subject[0] ? " " : "",
                           subject ? subject : "", percent ? test_format(" %d%%", percent) : "",
                           member_integer(award, "xp"));
    }
    return text;
}

static inline int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Their ids in order, each with a * if it is found, and a space after it. */
static inline const char *landmarks_in(const struct snapshot *snapshot)
{
    const char *ids[64];
    const char *text = "";
    ck_assert_uint_le(snapshot->landmarks.count, COUNT_OF(ids));
    for (size_t i = 0; i < snapshot->landmarks.count; i++) {
        const struct snapshot_landmark *landmark = &snapshot->landmarks.items[i];
        ids[i] = test_format("%s%s ", landmark->id, landmark->is_found ? "*" : "");
    }
    qsort(ids, snapshot->landmarks.count, sizeof *ids, compare_texts);
    for (size_t i = 0; i < snapshot->landmarks.count; i++) {
        text = test_format("%s%s", text, ids[i]);
    }
    return text;
}

/* A whole snapshot. Those of a character's groups follow it, and are the caller's to read. */
static inline struct snapshot stage_look(struct stage *stage, struct whom whom, const char *scene)
{
    struct snapshot snapshot;
    PEER_SEND(stage->admin, Subscribe, subscribe, SUBSCRIBE, .id = 1, .character = whom.character,
              .group = whom.group, .scene = (char *)scene, .once = true);
    peer_read_snapshot(stage->admin, &snapshot);
    return snapshot;
}

static inline const char *stage_landmarks(struct stage *stage, struct whom whom, const char *scene)
{
    struct snapshot snapshot = stage_look(stage, whom, scene);
    const char *text = landmarks_in(&snapshot);
    snapshot_free(&snapshot);
    return text;
}

/* Connects as the character's player, and subscribes to its map. */
static inline struct peer *stage_player(struct stage *stage, int64_t character, const char *scene)
{
    const char *token =
        peer_token(&stage->daemon, "player", test_format("\"character\": %" PRId64, character));
    struct peer *player = peer_open(&stage->daemon, token, NULL);
    peer_subscribe(player, 1, character, scene);
    return player;
}

/* Connects as a player that has a stream of its own. */
static inline struct peer *stage_reporting_player(struct stage *stage, int64_t character,
                                                  const char *scene)
{
    const char *claims = test_format("\"character\": %" PRId64 ", \"report\": {\"scene\": \"%s\", "
                                     "\"x\": 0, \"z\": 0, \"speed\": 6}",
                                     character, scene);
    return peer_open(&stage->daemon, peer_token(&stage->daemon, "player", claims), "own");
}

/* What matters of a subscriber's next snapshot. */
struct news {
    struct snapshot head; /* Its planes and arrays are gone. */
    const char *landmarks;
    const char *perks; /* As in "grid=yes notes=10 ". */
};

static inline struct news news_in(struct snapshot *snapshot)
{
    struct news news = {*snapshot, landmarks_in(snapshot), ""};
    for (size_t i = 0; i < snapshot->perks.count; i++) {
        const struct snapshot_perk *perk = &snapshot->perks.items[i];
        news.perks = test_format("%s%s=%s ", news.perks, perk->name, perk->value);
    }
    snapshot_free(snapshot);
    return news;
}

static inline struct news next_news(struct peer *peer)
{
    struct snapshot snapshot;
    peer_read_snapshot(peer, &snapshot);
    return news_in(&snapshot);
}

#endif
