/* What landmarks cost: one walk through a scene with 10,000 of them, and through one with none. */
#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "bench/fogd.h"

#define WARM_UP_SECONDS "1"
#define TIMED_SECONDS "5"

enum {
    LANDMARKS = 10000,
    PAIRS = 3,
};

static void write_landmarks(const char *path, int side_metres)
{
    FILE *file = fopen(path, "we");
    if (file == NULL) {
        err(EXIT_FAILURE, "%s", path);
    }
    struct random random = {BENCH_SEED};
    fputs("id,x,z,xp\n", file);
    for (int i = 0; i < LANDMARKS; i++) {
        const float x = random_between(&random, 1, (float)side_metres - 1);
        const float z = random_between(&random, 1, (float)side_metres - 1);
        fprintf(file, "landmark-%d,%.1f,%.1f,10\n", i, x, z);
    }
    if (fclose(file) != 0) {
        err(EXIT_FAILURE, "%s", path);
    }
}

/* Returns positions a second, and says how many of them earned an award. */
static double measure(const struct bench *bench, int side_metres, bool has_landmarks,
                      double *awards_a_sample)
{
    char characters[16];
    snprintf(characters, sizeof characters, "%d", BENCH_CHARACTERS);
    struct bench sized = *bench;
    sized.geometry.width = sized.geometry.depth = (float)side_metres;
    struct fogd fogd;
    fogd_start(&fogd, &sized,
               has_landmarks ? "sight_radius = 55\nlandmarks = landmarks.csv\n"
                             : "sight_radius = 55\n");
    json_t *load = fogd_load(&fogd, COMMAND("--characters", characters, "--seconds",
                                            bench->is_quick ? "0.5" : TIMED_SECONDS, "--warm-up",
                                            WARM_UP_SECONDS));
    json_t *status = fogd_status(&fogd);
    fogd_discard(&fogd);
    const double rate = report_number(load, "positions_per_second");
    *awards_a_sample = report_number(status, "awards") / report_number(status, "samples");
    json_decref(load);
    json_decref(status);
    return rate;
}

struct pair {
    double with;
    double without;
};

static int compare_ratios(const void *left, const void *right)
{
    const struct pair *a = left;
    const struct pair *b = right;
    return (a->with * b->without > b->with * a->without) -
           (a->with * b->without < b->with * a->without);
}

/* Short runs in turn, and the middle pair, so that a noisy moment decides nothing. */
static void compare(const struct bench *bench, int side_metres)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/landmarks.csv", bench->scratch);
    write_landmarks(path, side_metres);
    double awards_with;
    double awards_without;
    struct pair pairs[PAIRS];
    for (int i = 0; i < PAIRS; i++) {
        pairs[i].with = measure(bench, side_metres, true, &awards_with);
        pairs[i].without = measure(bench, side_metres, false, &awards_without);
    }
    qsort(pairs, PAIRS, sizeof *pairs, compare_ratios);
    const double with = pairs[PAIRS / 2].with;
    const double without = pairs[PAIRS / 2].without;
    char name[48];
    char ours[32];
    char theirs[32];
    snprintf(name, sizeof name, "%d landmarks on %d km, radius 55", LANDMARKS, side_metres / 1000);
    snprintf(ours, sizeof ours, "%.0f k/s", with / 1000);
    snprintf(theirs, sizeof theirs, "none %.0f k/s", without / 1000);
    bench_row(name, ours, theirs, with / without);
    printf("  %.0f%% of the rate; %.0f awards a thousand samples, against %.0f\n",
           100 * with / without, 1000 * awards_with, 1000 * awards_without);
}

/* The first has a landmark every 20 m, so that about every fourth sample finds one. */
void bench_landmarks(const struct bench *bench)
{
    compare(bench, BENCH_SIDE_METRES);
    compare(bench, 4 * BENCH_SIDE_METRES);
}
