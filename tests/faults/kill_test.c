/* SIGKILLs of the real daemon, while a game on the client library keeps it busy. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/random.h"
#include "faults/game.h"
#include "faults/trial.h"
#include "store/database.h"
#include "support/daemon.h"

enum {
    KILLS_A_ROUND = 10, /* Each round is in a new realm, so that there is ground to find. */
    REPORTS_A_KILL = 240,
    REPORTS = (KILLS_A_ROUND + 1) * REPORTS_A_KILL,
    BURST = 16,
    IN_FLIGHT = 64,
};

#define CRAMPED "checkpoint_after = 5 ms\nunload_after = 5 ms\nreplay_limit = 1e5\n"

struct totals {
    long kills;
    long kills_in_flight;
    size_t awards;
    size_t versions;
};

static uint64_t stored_reports(const struct test_daemon *daemon)
{
    struct database database;
    struct fog_error error;
    REQUIRE_OK(
        database_open(&database, test_format("%s/fog.db", daemon->data), DATABASE_READ, &error));
    const int64_t number = database_read_integer(&database, "SELECT number FROM stream");
    REQUIRE_OK(database_end(&database, &error));
    database_close(&database);
    return (uint64_t)number;
}

static void kill_under_load(struct test_daemon *daemon, struct game *game, uint64_t last,
                            struct random *random, struct totals *totals)
{
    const struct fog_client_info *source = fog_client_get_info(game->lines[SOURCE].client);
    const uint64_t moment = last - IN_FLIGHT - random_below(random, REPORTS_A_KILL / 2);
    for (int turns = 0; game->acknowledged < moment; turns++) {
        REQUIRE(turns < 30000, "no acks come: %s", source->failure.message);
        game_queue(game, MIN_OF(source->reported + BURST, game->acknowledged + IN_FLIGHT));
        game_turn(game);
    }
    game_queue(game, source->reported + BURST);
    game_turn(game);
    /* Not a wait: it moves the kill about within the work that is under way. */
    usleep(random_below(random, 1500));
    daemon_kill(daemon);
    while (game->lines[SOURCE].wire != NULL || game->lines[AUDIENCE].wire != NULL) {
        game_turn(game);
    }
    totals->kills++;
    totals->kills_in_flight += game->acknowledged < source->reported;

    daemon->listen = "127.0.0.1:0";
    daemon_restart(daemon);
    REQUIRE(stored_reports(daemon) >= game->acknowledged, "an acknowledged report is lost");
}

static uint64_t play_round(const char *server_keys, long kills, struct totals *totals)
{
    struct random random = {(uint64_t)totals->kills};
    struct test_daemon daemon = daemon_start(game_config(server_keys));
    struct game *game = game_create(game_socket_carrier(daemon.admin_socket), 0);
    for (long kill = 1; kill <= kills; kill++) {
        trial_name("kill %ld", totals->kills + 1);
        kill_under_load(&daemon, game, (uint64_t)kill * REPORTS_A_KILL, &random, totals);
    }
    game_play(game, REPORTS, REPORTS);
    totals->awards += game_count(game, CLAIM_AWARD);
    totals->versions += game_count(game, CLAIM_VERSION);
    const uint64_t outcome = game_audit(game);
    game_destroy(game);
    daemon_stop(&daemon);
    return outcome;
}

START_TEST(kills_lose_nothing_and_repeat_nothing_with_other_content)
{
    const char *asked = getenv("FOG_KILLS");
    const long kills = asked ? strtol(asked, NULL, 10) : KILLS_A_ROUND;
    const uint64_t expected = play_round("", 0, &(struct totals){0});
    struct totals totals = {0};
    for (int round = 0; totals.kills < kills; round++) {
        const long now = MIN_OF(kills - totals.kills, KILLS_A_ROUND);
        REQUIRE(play_round(round % 2 ? "" : CRAMPED, now, &totals) == expected,
                "it ends unlike an undisturbed run");
    }
    ck_assert(totals.awards > 0 && totals.versions > 0);
    if (asked != NULL) {
        fprintf(stderr, "%ld kills, %ld with reports in flight; %zu awards, %zu map versions\n",
                totals.kills, totals.kills_in_flight, totals.awards, totals.versions);
    }
}
END_TEST

TEST_MAIN(kills_lose_nothing_and_repeat_nothing_with_other_content)
