/* The whole path, from fogload's socket to the committed journal, against Redis. */
#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/child.h"

#define WARM_UP_SECONDS "5"
#define TIMED_SECONDS "20"

struct daemon_run {
    double positions_per_second;
    double ack_p99_ms;
    double checkpoints; /* Warm-up included. */
    char kernel[16];
};

static double number_in(const json_t *object, const char *name)
{
    const json_t *member = json_object_get(object, name);
    if (!json_is_number(member)) {
        errx(EXIT_FAILURE, "the report has no number called %s", name);
    }
    return json_number_value(member);
}

/* Sweeps and XP are on by default. */
static void write_config(const char *path, int radius)
{
    FILE *file = fopen(path, "w");
    if (file == NULL) {
        err(EXIT_FAILURE, "cannot write %s", path);
    }
    fprintf(file,
            "[scene bench]\nmin_x = 0\nmin_z = 0\nwidth = %d\ndepth = %d\ncell_size = %d\n"
            "sight_radius = %d\n",
            BENCH_SIDE_METRES, BENCH_SIDE_METRES, BENCH_CELL_METRES, radius);
    if (fclose(file) != 0) {
        err(EXIT_FAILURE, "cannot write %s", path);
    }
}

static struct daemon_run put_under_load(const struct bench *bench, const char *data)
{
    char program[PATH_MAX];
    char characters[16];
    char seed[16];
    snprintf(characters, sizeof characters, "%d", BENCH_CHARACTERS);
    snprintf(seed, sizeof seed, "%d", BENCH_SEED);
    snprintf(program, sizeof program, "%s/fogload", bench->programs);
    json_t *load = child_run_json(COMMAND(program, "--data", data, "--scene", "bench",
                                          "--characters", characters, "--seed", seed, "--seconds",
                                          TIMED_SECONDS, "--warm-up", WARM_UP_SECONDS, "--json"));
    if (number_in(load, "errors") != 0) {
        errx(EXIT_FAILURE, "fogload met %.0f errors", number_in(load, "errors"));
    }
    snprintf(program, sizeof program, "%s/fogctl", bench->programs);
    json_t *status = child_run_json(COMMAND(program, "--data", data, "--json", "status"));

    struct daemon_run run = {
        .positions_per_second = number_in(load, "positions_per_second"),
        .ack_p99_ms = number_in(load, "ack_p99_ms"),
        .checkpoints = number_in(status, "checkpoints"),
    };
    const char *kernel = json_string_value(json_object_get(status, "kernel"));
    snprintf(run.kernel, sizeof run.kernel, "%s", kernel == NULL ? "unknown" : kernel);
    json_decref(load);
    json_decref(status);
    return run;
}

static struct daemon_run daemon_measure(const struct bench *bench, int radius)
{
    char program[PATH_MAX];
    char config[PATH_MAX];
    char data[PATH_MAX];
    snprintf(program, sizeof program, "%s/fogd", bench->programs);
    snprintf(config, sizeof config, "%s/fogd-%d.ini", bench->scratch, radius);
    snprintf(data, sizeof data, "%s/fogd-%d", bench->scratch, radius);
    write_config(config, radius);

    const struct child daemon =
        child_serve(COMMAND(program, "--config", config, "--data", data, "--listen", "127.0.0.1:0",
                            "--http", "127.0.0.1:0"),
                    "ready on ");
    const struct daemon_run run = put_under_load(bench, data);
    child_stop(daemon);
    return run;
}

static void compare_with_redis(const struct bench *bench, int radius)
{
    const struct daemon_run run = daemon_measure(bench, radius);
    const double redis_per_second = redis_measure(bench, radius);
    char measure[48];
    char ours[32];
    char theirs[32];
    snprintf(measure, sizeof measure, "Acknowledged positions, radius %d", radius);
    snprintf(ours, sizeof ours, "%.0f k/s", run.positions_per_second / 1000);
    snprintf(theirs, sizeof theirs, "Redis %.1f k/s", redis_per_second / 1000);
    bench_row(measure, ours, theirs, run.positions_per_second / redis_per_second);
    printf("  %s kernel, %.0f checkpoints, ack p99 %.0f ms\n", run.kernel, run.checkpoints,
           run.ack_p99_ms);
}

void bench_daemon(const struct bench *bench)
{
    compare_with_redis(bench, 55);
    compare_with_redis(bench, 18);
}
