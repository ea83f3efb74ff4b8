/* A heat map of many stored characters: how long it takes, and what it costs those who report. */
#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "bench/fogd.h"

enum {
    STORED_CHARACTERS = 100000,
    STORED_WALK_SECONDS = 120,
    STRIDE_SECONDS = 5,
};

struct trial {
    struct fogd fogd;
    char fogctl[PATH_MAX];
    char picture[PATH_MAX];
    int next_character;

    atomic_bool is_loaded;
    int counts; /* These two are the counting thread's, while there is one. */
    double count_seconds;
};

static void write_trace(const char *path)
{
    struct walk *walk = bench_need(walk_create(&(struct walk_options){
        .width = BENCH_SIDE_METRES,
        .depth = BENCH_SIDE_METRES,
        .walkers = STORED_CHARACTERS,
        .rate_hz = 1.0 / STRIDE_SECONDS,
        .seed = BENCH_SEED,
    }));
    FILE *file = bench_need(fopen(path, "w"));
    fputs("time,character,x,z\n", file);
    for (size_t i = 0; i < STORED_CHARACTERS; i++) {
        for (int time = 0; time <= STORED_WALK_SECONDS; time += STRIDE_SECONDS) {
            const struct walk_position at = walk_step(walk, i);
            fprintf(file, "%d,%zu,%.1f,%.1f\n", time, i + 1, at.x, at.z);
        }
    }
    if (fclose(file) != 0) {
        err(EXIT_FAILURE, "cannot write %s", path);
    }
    walk_destroy(walk);
}

/* The whole command, picture and all. Returns the seconds that it took. */
static double time_count(const struct trial *trial)
{
    const double start = bench_seconds(CLOCK_MONOTONIC);
    json_t *summary = child_run_json(COMMAND(trial->fogctl, "--data", trial->fogd.data, "--json",
                                             "heatmap", "--scene", "bench", "-o", trial->picture));
    if (report_number(summary, "characters") < STORED_CHARACTERS) {
        errx(EXIT_FAILURE, "the heat map left characters out");
    }
    json_decref(summary);
    return bench_seconds(CLOCK_MONOTONIC) - start;
}

static void *keep_counting(void *argument)
{
    struct trial *trial = argument;
    do {
        trial->count_seconds += time_count(trial);
        trial->counts++;
    } while (trial->is_loaded);
    return NULL;
}

static double file_mib(const struct trial *trial, const char *name)
{
    char path[PATH_MAX + 16];
    struct stat status;
    snprintf(path, sizeof path, "%s/%s", trial->fogd.data, name);
    return stat(path, &status) == 0 ? (double)status.st_size / (1 << 20) : 0;
}

/* New characters each time, so that no run finds its ground already explored. */
static json_t *load(struct trial *trial, const char *rate)
{
    char first[16];
    char characters[16];
    snprintf(first, sizeof first, "%d", trial->next_character);
    snprintf(characters, sizeof characters, "%d", BENCH_CHARACTERS);
    trial->next_character += BENCH_CHARACTERS;
    return fogd_load(&trial->fogd,
                     COMMAND("--characters", characters, "--first-character", first, "--warm-up",
                             "2", "--seconds", "10", rate ? "--rate" : NULL, rate));
}

static void print_load(const struct trial *trial, const char *name, const json_t *report)
{
    printf("  %-9s %8.0f positions/s, ack p99 %6.1f ms, WAL %3.0f MiB\n", name,
           report_number(report, "positions_per_second"), report_number(report, "ack_p99_ms"),
           file_mib(trial, "fog.db-wal"));
    fflush(stdout);
}

/* `rate` is in Hz, or NULL for as fast as they are acknowledged. */
static void compare(struct trial *trial, const char *rate)
{
    json_t *alone = load(trial, rate);
    print_load(trial, "alone", alone);
    time_count(trial); /* Or the next would have that run's characters to checkpoint. */

    pthread_t counter;
    trial->is_loaded = true;
    trial->counts = 0;
    trial->count_seconds = 0;
    if (pthread_create(&counter, NULL, keep_counting, trial) != 0) {
        errx(EXIT_FAILURE, "cannot start a thread");
    }
    json_t *beside = load(trial, rate);
    trial->is_loaded = false;
    pthread_join(counter, NULL);
    print_load(trial, "counting", beside);
    printf("  %.0f%% of the rate, %.2f times the p99; %d counts, of %.1f s each\n\n",
           100 * report_number(beside, "positions_per_second") /
               report_number(alone, "positions_per_second"),
           report_number(beside, "ack_p99_ms") / report_number(alone, "ack_p99_ms"), trial->counts,
           trial->count_seconds / trial->counts);
    json_decref(alone);
    json_decref(beside);
}

void bench_heatmap(const struct bench *bench)
{
    struct trial trial = {.next_character = STORED_CHARACTERS + 1};
    char trace[PATH_MAX];
    snprintf(trace, sizeof trace, "%s/walks.csv", bench->scratch);
    snprintf(trial.fogctl, sizeof trial.fogctl, "%s/fogctl", bench->programs);
    snprintf(trial.picture, sizeof trial.picture, "%s/heat.png", bench->scratch);
    write_trace(trace);
    fogd_start(&trial.fogd, bench, "sight_radius = 55\n");
    child_run(
        COMMAND(trial.fogctl, "--data", trial.fogd.data, "ingest", trace, "--scene", "bench"));
    time_count(&trial); /* It has them all checkpointed. */
    printf("A heat map of %d characters, stored in %.0f MiB, takes %.2f s\n\n", STORED_CHARACTERS,
           file_mib(&trial, "fog.db"), time_count(&trial));

    printf("%d more at 5 Hz\n", BENCH_CHARACTERS);
    compare(&trial, "5");
    printf("%d more, unpaced\n", BENCH_CHARACTERS);
    compare(&trial, NULL);
    child_stop(trial.fogd.child);
}
