/* What a player costs the daemon when it has its own connection and is sent its map's updates. */
#include <stdio.h>
#include <unistd.h>

#include "bench/fogd.h"
#include "bench/results.h"

enum {
    PLAYERS = 2000,
    TIMED_SECONDS = 5,
    MARGIN_SECONDS = 2, /* Of fogload's run, around the timed part. */
    POLL_MICROSECONDS = 200000,
};

static struct child start_players(const struct fogd *fogd, const char *transport,
                                  const char *certificate, unsigned seconds)
{
    char program[PATH_MAX];
    char players[16];
    char length[16];
    snprintf(program, sizeof program, "%s/fogload", fogd->bench->programs);
    snprintf(players, sizeof players, "%zu", bench_length(fogd->bench, PLAYERS));
    snprintf(length, sizeof length, "%u", seconds);
    struct child child = child_start(
        COMMAND(program, "--data", fogd->data, "--scene", "bench", "--players", players, "--rate",
                "4", "--join-rate", "1000", "--seconds", length, "--transport", transport,
                certificate != NULL ? "--ca-file" : NULL, certificate));
    child.name = "fogload";
    return child;
}

static void measure(const struct bench *bench, const char *transport, const char *certificate)
{
    struct fogd fogd;
    fogd_start(&fogd, bench, "sight_radius = 55\n" FOGD_TLS_CONFIG);
    const double players = (double)bench_length(bench, PLAYERS);
    const struct usage empty = fogd_usage(&fogd);
    const unsigned seconds = (unsigned)bench_length(bench, TIMED_SECONDS);
    const struct child load =
        start_players(&fogd, transport, certificate, seconds + MARGIN_SECONDS);
    while (fogd_count(&fogd, "peers") < players && child_is_running(load)) {
        usleep(POLL_MICROSECONDS);
    }
    sleep(MARGIN_SECONDS / 2);

    const double samples_before = fogd_count(&fogd, "samples");
    const struct usage before = fogd_usage(&fogd);
    sleep(seconds);
    const struct usage after = fogd_usage(&fogd);
    const double thousands = (fogd_count(&fogd, "samples") - samples_before) / 1000;
    child_finish(load);
    fogd_discard(&fogd);

    char key[32];
    char name[48];
    snprintf(key, sizeof key, "%s_cpu", transport);
    snprintf(name, sizeof name, "CPU for 1,000 positions, %s players", transport);
    results_note(bench, (struct figure){key, name,
                                        1000 * (after.cpu_seconds - before.cpu_seconds) / thousands,
                                        "ms"});
    snprintf(key, sizeof key, "%s_memory", transport);
    snprintf(name, sizeof name, "Memory a new %s player", transport);
    results_note(bench, (struct figure){
                            key, name, (after.resident_kib - empty.resident_kib) / players, "KiB"});
}

void bench_connections(const struct bench *bench)
{
    char certificate[PATH_MAX];
    fogd_make_certificate(bench, certificate);
    measure(bench, "tcp", NULL);
    measure(bench, "wss", certificate);
}
