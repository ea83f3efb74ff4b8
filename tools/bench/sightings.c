/*
 * A crowd among walls, with a source watching who sees whom: the daemon's share of one core.
 *
 * Every thread's time counts, from the first sample to the last acknowledgement. It is divided by
 * the time played, so a daemon that falls behind gains nothing by it.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/random.h"
#include "bench/fogd.h"

enum {
    WARM_UP_SECONDS = 1,
    TIMED_SECONDS = 7,
    MADE_SIDE_CELLS = 512,
    MADE_BLOCK_CELLS = 8,
};

static const struct {
    const char *name;
    float side_cells;
} MAPS[] = {{"TheFrozenSea", 1024}, {"divideandconquer", 512}};

static const int RADII_CELLS[] = {14, 64};

/* A quarter of its blocks are solid, which leaves nearly all the rest joined. */
static void make_map(const char *path)
{
    FILE *file = fopen(path, "w");
    if (file == NULL) {
        err(EXIT_FAILURE, "cannot write %s", path);
    }
    fprintf(file, "type octile\nheight %d\nwidth %d\nmap\n", MADE_SIDE_CELLS, MADE_SIDE_CELLS);
    for (uint32_t z = 0; z < MADE_SIDE_CELLS; z++) {
        for (uint32_t x = 0; x < MADE_SIDE_CELLS; x++) {
            struct random block = {x / MADE_BLOCK_CELLS + z / MADE_BLOCK_CELLS * MADE_SIDE_CELLS};
            fputc(random_below(&block, 4) == 0 ? '@' : '.', file);
        }
        fputc('\n', file);
    }
    if (fclose(file) != 0) {
        err(EXIT_FAILURE, "cannot write %s", path);
    }
}

static void measure_at(const struct bench *bench, const char *name, const char *path, int radius)
{
    char config[PATH_MAX + 64];
    char warm_up[16];
    char timed[16];
    snprintf(config, sizeof config, "sight_radius = %d\nwalls = %s\n", radius, path);
    snprintf(warm_up, sizeof warm_up, "%d", WARM_UP_SECONDS);
    const int seconds = (int)bench_length(bench, TIMED_SECONDS);
    snprintf(timed, sizeof timed, "%d", seconds);
    struct fogd fogd;
    fogd_start(&fogd, bench, config);
    const double before = fogd_usage(&fogd).cpu_seconds;
    json_t *load = fogd_load(&fogd, COMMAND("--characters", "5000", "--rate", "4", "--sightings",
                                            "--warm-up", warm_up, "--seconds", timed));
    const double cores = (fogd_usage(&fogd).cpu_seconds - before) / (WARM_UP_SECONDS + seconds);
    child_stop(fogd.child);

    char measure[64];
    char ours[32];
    snprintf(measure, sizeof measure, "Sightings, %s, radius %d", name, radius);
    snprintf(ours, sizeof ours, "%.2f of a core", cores);
    bench_row(measure, ours, "target 1 core", 1 / cores);
    printf("  5,000 characters at 4 Hz: %.0f sightings/s, ack p99 %.0f ms%s\n",
           report_number(load, "sightings") / report_number(load, "seconds"),
           report_number(load, "ack_p99_ms"),
           cores >= 1 || report_number(load, "unsent") > 0 ? "; MISSES the target" : "");
    json_decref(load);
}

/* False if the map is not there. */
static bool measure_on(const struct bench *bench, const char *name, const char *path, float side)
{
    char whole_path[PATH_MAX];
    if (realpath(path, whole_path) == NULL) {
        return false;
    }
    struct bench walled = *bench;
    walled.geometry = (struct geometry){.width = side, .depth = side, .cell_size = 1};
    for (size_t i = 0; i < COUNT_OF(RADII_CELLS); i++) {
        measure_at(&walled, name, whole_path, RADII_CELLS[i]);
    }
    return true;
}

void bench_sightings(const struct bench *bench)
{
    const char *folder = getenv("BENCH_MAPS");
    char path[PATH_MAX];
    bool has_map = false;
    for (size_t i = 0; folder != NULL && i < COUNT_OF(MAPS); i++) {
        snprintf(path, sizeof path, "%s/%s.map", folder, MAPS[i].name);
        has_map |= measure_on(bench, MAPS[i].name, path, MAPS[i].side_cells);
    }
    if (!has_map) {
        snprintf(path, sizeof path, "%s/made.map", bench->scratch);
        make_map(path);
        measure_on(bench, "generated", path, MADE_SIDE_CELLS);
    }
}
