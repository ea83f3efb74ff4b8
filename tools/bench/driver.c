#include "bench/driver.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "fogload/source.h"

struct driver {
    struct settings settings;
    struct network network;
    struct target target;
    struct crowd crowd;
    struct line *line;
    uv_timer_t metronome;
    unsigned streams;
};

static void must(bool has_worked, const struct fog_error *error)
{
    if (!has_worked) {
        errx(EXIT_FAILURE, "the source failed: %s", error->message);
    }
}

void driver_connect(struct driver *driver, const struct fogd *fogd)
{
    struct fog_error error;
    char stream[32];
    snprintf(stream, sizeof stream, "bench-%u", ++driver->streams);
    driver->settings.data = fogd->data;
    driver->target = (struct target){0};
    must(network_open(&driver->network, 0, NULL, &error) == FOG_OK, &error);
    uv_timer_init(&driver->network.loop, &driver->metronome);
    must(target_open(&driver->target, &driver->network, &driver->settings, &error) == FOG_OK,
         &error);
    driver->line =
        line_open(&driver->network, &driver->target.address, driver->target.token, stream, &error);
    must(driver->line != NULL, &error);
    must(line_await_welcome(driver->line), &driver->line->info->failure);
}

void driver_disconnect(struct driver *driver)
{
    line_close(driver->line);
    uv_close((uv_handle_t *)&driver->metronome, NULL);
    target_close(&driver->target);
    network_close(&driver->network);
}

void driver_set_walk(struct driver *driver, double walk_hz, int64_t seed)
{
    struct crowd *crowd = &driver->crowd;
    const int64_t now_ms =
        crowd->start_ms + (int64_t)((double)(crowd->rounds + 1) * crowd->step_ms);
    driver->settings.rate_hz = walk_hz;
    driver->settings.seed = seed;
    crowd_free(crowd);
    struct fog_error error;
    must(crowd_init(crowd, &driver->settings, &driver->target, &error) == FOG_OK, &error);
    /* The simulated clock runs ahead of the real one, and must not go back. */
    crowd->start_ms = MAX_OF(crowd->start_ms, now_ms);
}

struct driver *driver_create(const struct fogd *fogd, size_t characters, double walk_hz)
{
    struct driver *driver = bench_need(calloc(1, sizeof *driver));
    driver->settings = (struct settings){
        .scene = "bench",
        .characters = (int64_t)characters,
        .seconds = 3600,
        .joins_per_second = 1,
    };
    driver_connect(driver, fogd);
    driver_set_walk(driver, walk_hz, BENCH_SEED);
    return driver;
}

void driver_destroy(struct driver *driver)
{
    driver_disconnect(driver);
    crowd_free(&driver->crowd);
    free(driver);
}

/* Sends what there is room for of the samples up to `due`, then waits for news. */
static void turn(struct driver *driver, uint64_t due)
{
    struct fog_client *client = driver->line->client;
    const struct fog_client_info *info = driver->line->info;
    while (info->reported < due &&
           info->reported - info->acknowledged + SOURCE_BATCH_SAMPLES <= SOURCE_IN_FLIGHT_SAMPLES) {
        struct fog_sample samples[SOURCE_BATCH_SAMPLES];
        const size_t count = MIN_OF(due - info->reported, COUNT_OF(samples));
        crowd_next(&driver->crowd, samples, count);
        struct fog_error error;
        must(fog_report(client, driver->settings.scene, 0, samples, count, &error) == FOG_OK,
             &error);
    }
    line_flush(driver->line);
    network_turn(&driver->network);
    for (const struct fog_event *event; (event = fog_next_event(client)) != NULL;) {
        if (event->status != FOG_OK) {
            errx(EXIT_FAILURE, "the source was told: %s", event->message);
        }
    }
}

void driver_send(struct driver *driver, size_t steps)
{
    const struct fog_client_info *info = driver->line->info;
    const uint64_t last = info->reported + steps * driver->crowd.characters;
    while (info->reported < last) {
        turn(driver, last);
    }
}

double driver_run(struct driver *driver, size_t steps)
{
    const struct fog_client_info *info = driver->line->info;
    const double start = network_now();
    driver_send(driver, steps);
    while (info->acknowledged < info->reported) {
        turn(driver, 0);
    }
    return network_now() - start;
}

static void end_the_wait(uv_timer_t *timer)
{
    (void)timer;
}

double driver_pace(struct driver *driver, double samples_per_second, double seconds)
{
    uv_timer_start(&driver->metronome, end_the_wait, 1, 1);
    const struct fog_client_info *info = driver->line->info;
    const uint64_t first = info->reported;
    const uint64_t count = (uint64_t)(samples_per_second * seconds);
    const double start = network_now();
    struct latency waits = {0};
    while (waits.count < count) {
        const uint64_t due = (uint64_t)ceil((network_now() - start) * samples_per_second);
        turn(driver, first + MIN_OF(due, count));
        const double elapsed = network_now() - start;
        while (first + waits.count < info->acknowledged) {
            latency_add_seconds(&waits, elapsed - (double)waits.count / samples_per_second);
        }
    }
    uv_timer_stop(&driver->metronome);
    return latency_percentile_ms(&waits, 99);
}

void driver_rest(struct driver *driver, double seconds)
{
    for (const double end = network_now() + seconds; network_now() < end;) {
        turn(driver, 0);
    }
}
