/* The whole path, from a source's socket to the committed journal, and what it is compared with. */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/driver.h"
#include "bench/redis.h"
#include "bench/results.h"
#include "grid/kernel.h"

enum {
    /* Ten simulated minutes in all, of which the first is not timed. */
    WARM_UP_STEPS = 60 * BENCH_RATE_HZ,
    TIMED_STEPS = 9 * 60 * BENCH_RATE_HZ,
    PACED_SECONDS = 10,
    STEPS_BETWEEN_LOOKS = 10,
    THRONG_CHARACTERS = 100000,
    THRONG_WARM_UP_STEPS = 40,
    THRONG_TIMED_STEPS = 100,
};

struct top_rate {
    double thousands_a_second;
    double checkpoints_each;
};

static struct top_rate run_flat_out(const struct fogd *fogd, struct driver *driver,
                                    double characters, size_t warm_up_steps, size_t whole_steps)
{
    const size_t steps = bench_length(fogd->bench, whole_steps);
    driver_run(driver, bench_length(fogd->bench, warm_up_steps));
    const double checkpoints = fogd_count(fogd, "checkpoints");
    const double seconds = driver_run(driver, steps);
    if (fogd_count(fogd, "evictions") > 0) {
        errx(EXIT_FAILURE, "the cache did not hold all %.0f characters", characters);
    }
    return (struct top_rate){characters * (double)steps / seconds / 1000,
                             (fogd_count(fogd, "checkpoints") - checkpoints) / characters};
}

static void compare_with_redis(const struct bench *bench, int radius, struct top_rate rate,
                               double least_over_bitfield, double least_over_lua)
{
    char key[32];
    char measure[48];
    const struct figure ours = {key, measure, rate.thousands_a_second, "k/s"};
    snprintf(measure, sizeof measure, "Acknowledged positions, radius %d", radius);
    snprintf(key, sizeof key, "bitfield_%d", radius);
    results_compare(bench, ours, "BITFIELD", redis_measure_bitfield(bench, radius) / 1000,
                    least_over_bitfield);
    struct agreement agreement;
    snprintf(key, sizeof key, "lua_%d", radius);
    results_compare(bench, ours, "Lua", redis_measure_lua(bench, radius, &agreement) / 1000,
                    least_over_lua);
    printf("  %.1f checkpoints a character; Lua has %" PRIu64 " of %" PRIu64
           " revealed cells off by 1, and the rest exact\n",
           rate.checkpoints_each, agreement.cells_off_by_one, agreement.revealed_cells);
}

/*
 * An empty journal grows until the first checkpoint falls due, and only
 * at that moment does every character have its longest stretch to replay.
 */
static void time_recovery(struct fogd *fogd, struct driver *driver)
{
    driver_disconnect(driver);
    fogd_start_afresh(fogd);
    driver_connect(driver, fogd);
    while (fogd_count(fogd, "checkpoints") == 0) {
        driver_send(driver, STEPS_BETWEEN_LOOKS);
    }
    const double samples = fogd_count(fogd, "samples");
    const double killed_at = bench_seconds(CLOCK_MONOTONIC);
    child_kill(fogd->child);
    fogd_restart(fogd);
    const double seconds = bench_seconds(CLOCK_MONOTONIC) - killed_at;
    results_bound(fogd->bench, (struct figure){"recovery", "Ready after SIGKILL", seconds, "s"}, 5);
    printf("  with %.1f million positions in the journal, in %.2f s of processor time\n",
           samples / 1e6, fogd_usage(fogd).cpu_seconds);
}

/* One daemon gives the top rate, then its memory, its latency and its recovery. */
static struct top_rate measure_wide_sight(const struct bench *bench)
{
    struct fogd fogd;
    fogd_start(&fogd, bench, "sight_radius = 55\n");
    struct driver *driver = driver_create(&fogd, BENCH_CHARACTERS, BENCH_RATE_HZ);
    const struct top_rate rate =
        run_flat_out(&fogd, driver, BENCH_CHARACTERS, WARM_UP_STEPS, TIMED_STEPS);

    const double kib = fogd_usage(&fogd).resident_kib / BENCH_CHARACTERS;
    results_bound(bench,
                  (struct figure){"memory", "Memory a character after 10 minutes", kib, "KiB"}, 48);
    printf("  the daemon's whole resident set; a dense grid is %.0f KiB\n",
           (double)bench->geometry.cells_x * bench->geometry.cells_z / 1024);

    const double p99_ms = driver_pace(driver, rate.thousands_a_second * 1000 / 2,
                                      (double)bench_length(bench, PACED_SECONDS));
    results_bound(bench, (struct figure){"ack_p99", "Ack p99 at half the top rate", p99_ms, "ms"},
                  25);

    time_recovery(&fogd, driver);
    driver_destroy(driver);
    fogd_discard(&fogd);
    return rate;
}

static struct top_rate measure_rate(const struct bench *bench, const char *config,
                                    size_t characters, size_t warm_up_steps, size_t steps)
{
    struct fogd fogd;
    fogd_start(&fogd, bench, config);
    struct driver *driver = driver_create(&fogd, characters, BENCH_RATE_HZ);
    const struct top_rate rate =
        run_flat_out(&fogd, driver, (double)characters, warm_up_steps, steps);
    driver_destroy(driver);
    fogd_discard(&fogd);
    return rate;
}

void bench_daemon(const struct bench *bench)
{
    const struct top_rate wide = measure_wide_sight(bench);
    compare_with_redis(bench, 55, wide, 20, 100);

    const double bare = grids_measure(bench, 55, bench_length(bench, WARM_UP_STEPS),
                                      bench_length(bench, TIMED_STEPS));
    results_compare(
        bench,
        (struct figure){"bare", "The same strokes, with no daemon", wide.thousands_a_second, "k/s"},
        kernel_name(kernel_available(0)), bare / 1000, 0.5);

    const struct top_rate throng = measure_rate(bench, "sight_radius = 55\n", THRONG_CHARACTERS,
                                                THRONG_WARM_UP_STEPS, THRONG_TIMED_STEPS);
    results_compare(bench,
                    (struct figure){"throng", "100,000 characters, radius 55",
                                    throng.thousands_a_second, "k/s"},
                    "10,000:", wide.thousands_a_second, 0.6);
    printf("  %.1f checkpoints a character\n", throng.checkpoints_each);

    compare_with_redis(
        bench, 18,
        measure_rate(bench, "sight_radius = 18\n", BENCH_CHARACTERS, WARM_UP_STEPS, TIMED_STEPS),
        10, 50);
}
