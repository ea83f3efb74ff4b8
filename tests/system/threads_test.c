/* Every thread of the daemon at work at once. `make test-threads` runs it under ThreadSanitizer. */
#include <sys/wait.h>

#include "support/peer.h"
#include "system/reader.h"

#define LOAD(daemon, ...)                                                                          \
    program_start(ARGUMENTS("fogload", "--data", (daemon)->data, "--scene", "moor", "--json",      \
                            "--seconds", "3", __VA_ARGS__),                                        \
                  NULL)

static bool is_running(struct program program)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)program.pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           info.si_pid == 0;
}

/* Large enough for the packer, where the players' updates go to the signer. */
static void read_whole_map(struct peer *admin, uint32_t id)
{
    struct snapshot snapshot;
    PEER_SEND(admin, Subscribe, subscribe, SUBSCRIBE, .id = id, .character = 900, .scene = "moor",
              .once = true);
    ck_assert_uint_eq(peer_read_snapshot(admin, &snapshot), id);
    ck_assert(!snapshot_is_small(&snapshot));
    snapshot_free(&snapshot);
}

static void operate(const struct test_daemon *daemon, struct peer *admin, uint32_t round)
{
    const char *token = peer_token(daemon, "support", NULL);
    const char *address = http_address(daemon);
    peer_call(admin, "heatmap", "{\"scene\": \"moor\", \"max_age_ms\": 0}");
    peer_call(admin, "reload", "");
    read_whole_map(admin, round);
    const char *const calls[] = {"top", "awards", "show?character=1", "positions?scene=moor",
                                 "remaining?character=900&scene=moor"};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        const struct reply reply = ask(address, token, calls[i]);
        ck_assert_msg(reply.code == 200 || reply.code == 404, "%s: %s", calls[i], reply.body);
    }
    ck_assert_double_ge(http_metric(http_scrape(address), "fogd_peers{role=\"admin\"}"), 1);
    FOGCTL_JSON(daemon, "backup", test_path(test_format("backup%u", round)));
    if (round == 1) {
        peer_call(admin, "rotate", "{\"kind\": \"token\"}");
    }
}

START_TEST(ingest_players_and_an_operator_at_once_are_all_served)
{
    struct test_daemon daemon =
        daemon_start("[server]\ncheckpoint_after = 1 s\nunload_after = 1 s\n"
                     "[scene moor]\nwidth = 2000\ndepth = 2000\ncell_size = 2\n");
    struct peer *admin = peer_open(&daemon, NULL, "scout");
    for (int i = 0; i < 100; i++) {
        peer_step(admin, "moor",
                  (struct peer_sample){900, i * 60000, .x = (float)(i % 10 * 190 + 90),
                                       .z = (float)(i - i % 10) * 19 + 90, .radius = 40});
    }
    const struct program loads[] = {
        LOAD(&daemon, "--characters", "50", "--rate", "10", "--sightings"),
        LOAD(&daemon, "--players", "8", "--first-character", "100", "--transport", "ws"),
    };
    uint32_t round = 0;
    do {
        operate(&daemon, admin, ++round);
    } while (is_running(loads[0]) || is_running(loads[1]));
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        const struct outcome outcome = program_finish(loads[i]);
        ck_assert_msg(outcome.exit_code == 0, "%s%s", outcome.err, outcome.out);
    }
    ck_assert_double_eq(http_metric(http_scrape(http_address(&daemon)), "fogd_recoveries_total"),
                        0);
    daemon_stop(&daemon);
}
END_TEST

TEST_MAIN(ingest_players_and_an_operator_at_once_are_all_served)
