/* What the tests of running a daemon share: one field, walks across it, and a game's client. */
#ifndef FOG_SYSTEM_OPERATOR_H
#define FOG_SYSTEM_OPERATOR_H

#include <fog.h>
#include <sqlite3.h>
#include <stdlib.h>

#include "formats/file.h"
#include "support/peer.h"
#include "support/test.h"

#define FIELD "[scene field]\nwidth = 1000\ndepth = 1000\naward_area = 2000\nsight_radius = 20\n"

#define ASSERT_DOES(call, part_of_output) assert_outcome(call, 0, part_of_output)
#define ASSERT_REFUSES(call, part_of_errors) assert_outcome(call, 1, part_of_errors)
#define ASSERT_MISUSED(call, part_of_errors) assert_outcome(call, 2, part_of_errors)

static inline void assert_outcome(struct outcome outcome, int exit_code, const char *part)
{
    ck_assert_msg(outcome.exit_code == exit_code,
                  "exit code %d in place of %d with \"%s\": %.1500s", outcome.exit_code, exit_code,
                  part, outcome.err);
    ASSERT_CONTAINS(exit_code == 0 ? outcome.out : outcome.err, part);
}

static inline size_t count_in(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text++) {
        count++;
    }
    return count;
}

static inline const char *log_of(const struct test_daemon *daemon)
{
    return test_read(daemon->program.err_path);
}

/* The character walks 500 m east along z. */
static inline void walk_row(const struct test_daemon *daemon, const char *scene, int character,
                            int z)
{
    const char *trace = "time,character,x,z\n";
    for (int step = 0; step <= 10; step++) {
        trace = test_format("%s%d,%d,%d,%d\n", trace, 5 * step, character, 100 + 50 * step, z);
    }
    ASSERT_DOES(FOGCTL(daemon, "ingest", test_write("row.csv", trace), "--scene", scene),
                "11 samples");
}

static inline int64_t xp_of(const struct test_daemon *daemon, int character)
{
    return member_integer(FOGCTL_JSON(daemon, "show", test_format("%d", character)), "xp");
}

static inline const char *mint(const struct test_daemon *daemon, const char *role,
                               const char *subject)
{
    return member_text(FOGCTL_JSON(daemon, "token", "--role", role, "--subject", subject), "token");
}

static inline const char *public_key_of(const struct test_daemon *daemon)
{
    return member_text(FOGCTL_JSON(daemon, "status"), "public_key");
}

/* Runs fogctl over the network. */
#define REMOTE(daemon, token, ...)                                                                 \
    program_run(ARGUMENTS("fogctl", "--connect", (daemon)->listen, "--token-file",                 \
                          test_write("token", token), __VA_ARGS__))

/* ---- Files */

static inline const char *file_in(const struct test_daemon *daemon, const char *name)
{
    return test_format("%s/%s", daemon->data, name);
}

/* The caller frees it. */
static inline struct buffer bytes_of(const char *path)
{
    struct fog_error error;
    struct buffer contents = {0};
    ASSERT_OK(file_read(path, 1 << 26, &contents, &error));
    return contents;
}

/* Returns the first value that the statement yields, or 0. */
static inline int64_t run_sql(const char *path, const char *sql)
{
    sqlite3 *database;
    sqlite3_stmt *statement;
    ck_assert_int_eq(sqlite3_open(path, &database), SQLITE_OK);
    sqlite3_busy_timeout(database, 30000);
    ck_assert_msg(sqlite3_prepare_v2(database, sql, -1, &statement, NULL) == SQLITE_OK, "%s",
                  sqlite3_errmsg(database));
    const int64_t value =
        sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    ck_assert_int_eq(sqlite3_finalize(statement), SQLITE_OK);
    sqlite3_close(database);
    return value;
}

/* ---- A game server on the client library. It watches character 1, and pays each award's id once.
 */

struct game {
    struct fog_client *client;
    struct fog_socket *socket;
    const struct fog_client_info *info;
    const struct fog_map_info *map;
    const char *paid_ids;
    int64_t paid_xp;
    int repeated_ids;
    int64_t time_ms;
};

/* `key` may be NULL. */
static inline struct game game_start(const struct test_daemon *daemon, const uint8_t *key)
{
    const struct fog_options options = {.size = sizeof options,
                                        .token = mint(daemon, "source", "game"),
                                        .stream = "zone",
                                        .keys = key,
                                        .key_count = key != NULL};
    const struct fog_map_options wanted = {.size = sizeof wanted, .character = 1, .scene = "field"};
    struct fog_error error;
    struct fog_map *map;
    struct game game = {.paid_ids = ""};
    ASSERT_OK(fog_client_create(&options, &game.client, &error));
    ASSERT_OK(fog_socket_open(game.client, daemon->listen, &game.socket, &error));
    ASSERT_OK(fog_subscribe(game.client, &wanted, &map, &error));
    ASSERT_OK(fog_follow(game.client, NULL, &error));
    game.info = fog_client_get_info(game.client);
    game.map = fog_map_get_info(map);
    return game;
}

static inline void game_pay(struct game *game, const struct fog_award *award)
{
    if (strstr(game->paid_ids, award->id) != NULL) {
        game->repeated_ids++;
    } else {
        game->paid_ids = test_format("%s %s", game->paid_ids, award->id);
        game->paid_xp += award->xp;
    }
}

/* One frame, in which nothing worse than a lost connection may happen. For WAIT_UNTIL. */
static inline bool game_runs(struct game *game)
{
    struct fog_error error;
    ASSERT_OK(fog_socket_poll(game->socket, 0, &error));
    for (const struct fog_event *event; (event = fog_next_event(game->client)) != NULL;) {
        ck_assert_msg(event->status == FOG_OK || event->type == FOG_EVENT_DISCONNECTED, "%s",
                      event->message);
        if (event->type == FOG_EVENT_AWARD) {
            game_pay(game, event->award);
        }
    }
    return true;
}

/* Until all is acknowledged, and the mirror holds what the daemon does. */
static inline void game_settle(struct game *game, const struct test_daemon *daemon)
{
    WAIT_UNTIL(game_runs(game) && game->info->acknowledged == game->info->reported);
    const json_t *shown = FOGCTL_JSON(daemon, "show", "1");
    const json_t *scene = json_array_get(json_object_get(shown, "scenes"), 0);
    const uint64_t coverage = (uint64_t)member_integer(scene, "coverage");
    const int64_t xp = member_integer(shown, "xp");
    WAIT_UNTIL(game_runs(game) && game->map->coverage == coverage && game->paid_xp >= xp);
}

static inline void game_walk_row(struct game *game, const struct test_daemon *daemon, float z)
{
    struct fog_error error;
    for (int step = 0; step <= 10; step++) {
        const struct fog_sample sample = {.character = 1,
                                          .time_ms = game->time_ms += 5000,
                                          .x = (float)(100 + 50 * step),
                                          .z = z};
        ASSERT_OK(fog_report(game->client, "field", 0, &sample, 1, &error));
    }
    game_settle(game, daemon);
}

static inline void game_stop(struct game *game)
{
    fog_socket_close(game->socket);
    fog_client_destroy(game->client);
}

#endif
