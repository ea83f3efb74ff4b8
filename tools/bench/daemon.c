/* The whole path, from fogload's socket to the committed journal, against Redis. */
#include <stdio.h>

#include "bench/fogd.h"

#define WARM_UP_SECONDS "5"
#define TIMED_SECONDS "20"

struct daemon_run {
    double positions_per_second;
    double ack_p99_ms;
    double checkpoints; /* Warm-up included. */
    char kernel[16];
};

static struct daemon_run daemon_measure(const struct bench *bench, int radius)
{
    char config[32];
    char characters[16];
    snprintf(config, sizeof config, "sight_radius = %d\n", radius);
    snprintf(characters, sizeof characters, "%d", BENCH_CHARACTERS);
    struct fogd fogd;
    fogd_start(&fogd, bench, config);
    json_t *load = fogd_load(&fogd, COMMAND("--characters", characters, "--seconds", TIMED_SECONDS,
                                            "--warm-up", WARM_UP_SECONDS));
    json_t *status = fogd_status(&fogd);
    child_stop(fogd.child);

    struct daemon_run run = {
        .positions_per_second = report_number(load, "positions_per_second"),
        .ack_p99_ms = report_number(load, "ack_p99_ms"),
        .checkpoints = report_number(status, "checkpoints"),
    };
    const char *kernel = json_string_value(json_object_get(status, "kernel"));
    snprintf(run.kernel, sizeof run.kernel, "%s", kernel == NULL ? "unknown" : kernel);
    json_decref(load);
    json_decref(status);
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
