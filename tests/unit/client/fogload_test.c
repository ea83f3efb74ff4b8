/* The parts of fogload that need no daemon. */
#include <math.h>

#include "base/random.h"
#include "fogload/lag.h"
#include "fogload/updates.h"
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

START_TEST(lag_keeps_order_and_its_bounds_and_stalls_now_and_then)
{
    struct lag lag;
    lag_init(&lag, (struct lag_options){.least = 0.1, .jitter = 0.2, .longest_stall = 2.7}, 1, 0);
    int released = 0;
    int stalled = 0;
    double longest = 0;
    for (int tick = 0; tick < 60000; tick++) {
        const double now = tick / 100.0;
        if (tick % 25 == 0) {
            ck_assert(lag_hold(&lag, (struct bytes){(const uint8_t *)&tick, sizeof tick}, now));
        }
        for (; lag_next_time(&lag) <= now; lag_drop(&lag), released += 25) {
            ck_assert_uint_eq(lag_peek(&lag).size, sizeof released);
            ck_assert_mem_eq(lag_peek(&lag).data, &released, sizeof released);
            const double held = now - released / 100.0;
            ck_assert(held >= 0.099 && held <= 3.011);
            stalled += held > 0.311;
            longest = fmax(longest, held);
        }
    }
    ck_assert_int_gt(released, 59000);
    ck_assert(stalled > 100 && stalled < 600 && longest > 2.5);
    lag_clear(&lag);
}
END_TEST

START_TEST(merged_samples_wait_for_their_update_and_unchanged_ones_are_set_apart)
{
    struct update_waits waits = {0};
    struct updates updates = {.first_due_at = 100, .period = 1};
    updates_cover(&updates, 0, 100.5, NULL);
    updates_acknowledge(&updates, 2);
    updates_acknowledge(&updates, 3);
    updates_acknowledge(&updates, 6); /* 3, 4 and 5 share a commit, and 4 is the last to reveal. */
    updates_acknowledge(&updates, 7);
    updates_cover(&updates, 4, 106.25, &waits);
    updates_cover(&updates, 4, 109, &waits); /* Only its XP has changed. */
    ck_assert_uint_eq(waits.unchanged, 2);
    ck_assert_uint_eq(waits.changed.count, 2);
    ck_assert_double_eq(latency_percentile_ms(&waits.changed, 100), 3250);
    ck_assert_uint_eq(waits.covered.count, 4);
    ck_assert_double_eq(latency_percentile_ms(&waits.covered, 100), 5250);
}
END_TEST

TEST_MAIN(lag_keeps_order_and_its_bounds_and_stalls_now_and_then,
          merged_samples_wait_for_their_update_and_unchanged_ones_are_set_apart,
          percentiles_err_high_by_less_than_one_percent,
          a_walker_covers_the_scene_at_six_metres_a_second)
