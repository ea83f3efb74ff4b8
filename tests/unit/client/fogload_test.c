/* The parts of fogload that need no daemon. */
#include <math.h>

#include "base/random.h"
#include "fogload/latency.h"
#include "fogload/walk.h"
#include "support/test.h"

START_TEST(percentiles_err_high_by_less_than_one_percent)
{
    struct random random = {1};
    for (int round = 0; round < 40; round++) {
        const uint64_t unit_ns = 1 + (random_next(&random) >> (24 + round));
        struct latency latency = {0};
        ck_assert_double_eq(latency_percentile_ms(&latency, 99), 0);
        for (uint64_t i = 1; i <= 1000; i++) {
            latency_add(&latency, i * unit_ns);
        }
        const double unit_ms = (double)unit_ns / 1e6;
        ck_assert_double_eq_tol(latency_percentile_ms(&latency, 50) / unit_ms, 502.4, 2.5);
        ck_assert_double_eq_tol(latency_percentile_ms(&latency, 99) / unit_ms, 994.9, 5);
        ck_assert_double_eq_tol(latency_percentile_ms(&latency, 100) / unit_ms, 1000, 1e-6);
    }
}
END_TEST

START_TEST(a_walker_covers_the_scene_at_six_metres_a_second)
{
    struct walk *walk = walk_create(&(struct walk_options){
        .min_x = 1000, .min_z = -50, .width = 400, .depth = 100, .walkers = 2, .rate_hz = 5});
    bool is_visited[4][4] = {0};
    int visited = 0;
    struct walk_position last = walk_step(walk, 1);
    for (int step = 0; step < 20000; step++) {
        const struct walk_position next = walk_step(walk, 1);
        ck_assert(next.x > 1000 && next.x < 1400 && next.z > -50 && next.z < 50);
        ck_assert_float_eq_tol(hypotf(next.x - last.x, next.z - last.z), 1.2F, 0.001F);
        bool *part = &is_visited[(int)(next.x - 1000) / 100][(int)(next.z + 50) / 25];
        visited += !*part;
        *part = true;
        last = next;
    }
    ck_assert_int_eq(visited, 16);
    walk_destroy(walk);
}
END_TEST

TEST_MAIN(percentiles_err_high_by_less_than_one_percent,
          a_walker_covers_the_scene_at_six_metres_a_second)
