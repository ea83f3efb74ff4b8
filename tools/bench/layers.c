/* Whole steps of three effect layers, with the kernel as it is built and as it is unvectorised. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "bench/bench.h"
#include "weather/effects_state.h"

enum {
    SIDE = 512,
    ROOM_SIDE = 14,
    FIRES = 40,
    STEP_MS = 100,
    ROUNDS = 15,
    ROUND_STEPS = 10,
    IDLE_STEPS = 100000,
    MOST_SETTLING_STEPS = 100000,
};

/* weather/layer_kernel.c again, built by mk/layers.mk with -fno-tree-vectorize. */
layer_kernel *unvectorised_kernel_best(void);

struct house {
    struct geometry geometry;
    struct layer_names names;
    struct air air;
    struct walls *walls;
};

static void need(enum fog_status status)
{
    if (status != FOG_OK) {
        errx(EXIT_FAILURE, "layers: %s", error_status_name(status));
    }
}

/* Rooms with a pillar each, and a doorway in each wall. */
static void build(struct house *house)
{
    *house = (struct house){.geometry = {.width = SIDE, .depth = SIDE, .cell_size = 1}};
    need(geometry_complete(&house->geometry, NULL));
    need(layer_names_add(&house->names, "heat", NULL));
    need(layer_names_add(&house->names, "water", NULL));
    need(layer_names_add(&house->names, "smoke", NULL));
    house->air = air_default(&house->names);
    house->walls = bench_need(walls_create(&house->geometry));
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        const struct cell cell = {i % SIDE, i / SIDE};
        const uint32_t x = cell.x % ROOM_SIDE;
        const uint32_t z = cell.z % ROOM_SIDE;
        need(walls_set(house->walls, (struct wall_piece){cell, WALL_LOW_X}, x == 0 && z / 2 != 3));
        need(walls_set(house->walls, (struct wall_piece){cell, WALL_LOW_Z}, z == 0 && x / 2 != 3));
        need(walls_set(house->walls, (struct wall_piece){cell, WALL_SOLID}, x == 3 && z == 3));
    }
}

/* Every layer starts at the value. Each fire feeds all three and has a trigger beside it. */
static struct effects *set_alight(const struct house *house, float value)
{
    struct effects *effects = bench_need(effects_create(&house->geometry, 1, &house->names));
    struct emitter fire = {.radius = 2};
    for (size_t i = 0; i < house->names.count; i++) {
        need(effects_fill(effects, 0, house->walls, i, NULL, value, NULL));
        fire.outputs[i] = (struct emitter_output){house->names.keys[i], 1};
    }
    const struct trigger alarm = {.layer_key = house->names.keys[0], .threshold = 0.6F};
    struct random random = {BENCH_SEED};
    for (uint32_t i = 0; i < FIRES; i++) {
        char id[16];
        snprintf(id, sizeof id, "%u", i);
        const struct cell cell = {random_below(&random, SIDE), random_below(&random, SIDE)};
        need(effects_put_emitter(effects, id, 0, cell, &fire));
        need(effects_put_trigger(effects, id, 0, cell, &alarm));
    }
    return effects;
}

static double seconds_a_step(const struct house *house, struct effects *effects, int steps,
                             uint64_t *work)
{
    const struct effects_floor floor = {house->walls, &house->air};
    const double start = bench_seconds(CLOCK_THREAD_CPUTIME_ID);
    for (int i = 0; i < steps; i++) {
        need(effects_step(effects, &floor, STEP_MS, effects_step_count(effects) + 2, work));
    }
    return (bench_seconds(CLOCK_THREAD_CPUTIME_ID) - start) / steps;
}

static void expect_same(const struct house *house, struct effects *const pair[2])
{
    const size_t cells = (size_t)SIDE * SIDE;
    uint16_t *values = bench_need(calloc(2 * cells, sizeof *values));
    for (size_t i = 0; i < house->names.count; i++) {
        for (size_t k = 0; k < 2; k++) {
            layer_read(effects_layer(pair[k], 0, i), geometry_rect(&house->geometry),
                       values + k * cells, SIDE);
        }
        if (memcmp(values, values + cells, cells * sizeof *values) != 0) {
            errx(EXIT_FAILURE, "layers: the two builds disagree on %s", house->names.names[i]);
        }
    }
    free(values);
}

/* The two take turns, and each is given its best round. */
static double compare_builds(const struct house *house, const char *measure, layer_kernel *kernel)
{
    struct effects *const pair[2] = {set_alight(house, 0.5F), set_alight(house, 0.5F)};
    pair[0]->kernel = kernel;
    pair[1]->kernel = unvectorised_kernel_best();
    double best[2] = {1e9, 1e9};
    for (int i = 0; i < 2 * ROUNDS; i++) {
        uint64_t work = 0;
        const double seconds = seconds_a_step(house, pair[i % 2], ROUND_STEPS, &work);
        best[i % 2] = MIN_OF(best[i % 2], seconds);
        if (work < house->names.count * SIDE * SIDE * ROUND_STEPS) {
            errx(EXIT_FAILURE, "layers: some cells were asleep");
        }
    }
    expect_same(house, pair);
    char texts[2][32];
    snprintf(texts[0], sizeof texts[0], "%.3f ms", best[0] * 1e3);
    snprintf(texts[1], sizeof texts[1], "unvectorised %.2f ms", best[1] * 1e3);
    bench_row(measure, texts[0], texts[1], best[1] / best[0]);
    effects_destroy(pair[0]);
    effects_destroy(pair[1]);
    return best[0];
}

/* The fires still burn, and decay takes what they give. */
static void compare_settled(const struct house *house, double active_seconds)
{
    struct effects *effects = set_alight(house, 0);
    uint64_t work = 0;
    while (!effects_are_settled(effects)) {
        if (effects_step_count(effects) > MOST_SETTLING_STEPS) {
            errx(EXIT_FAILURE, "layers: they did not settle");
        }
        seconds_a_step(house, effects, ROUND_STEPS, &work);
    }
    const double seconds = seconds_a_step(house, effects, IDLE_STEPS, &work);
    char texts[2][32];
    snprintf(texts[0], sizeof texts[0], "%.0f ns", seconds * 1e9);
    snprintf(texts[1], sizeof texts[1], "active %.3f ms", active_seconds * 1e3);
    bench_row("  once settled, fires still burning", texts[0], texts[1], active_seconds / seconds);
    effects_destroy(effects);
}

void bench_layers(const struct bench *bench)
{
    (void)bench;
    struct house house;
    build(&house);
    const double active_seconds =
        compare_builds(&house, "Step of three 512 x 512 layers", layer_kernel_best());
    if (layer_kernel_best() != layer_kernel_portable) {
        compare_builds(&house, "  without AVX2", layer_kernel_portable);
    }
    compare_settled(&house, active_seconds);
    walls_destroy(house.walls);
}
