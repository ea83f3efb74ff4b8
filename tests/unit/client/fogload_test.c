/* The parts of fogload that need no daemon. */
#include <math.h>

#include "base/random.h"
#include "fogload/ground.h"
#include "fogload/lag.h"
#include "fogload/updates.h"
#include "fogload/walk.h"
#include "sight/barrier.h"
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

enum {
    ROOMS_A_SIDE = 5,
    ROOM_METRES = 12,
};

static void build(struct ground *ground, struct barrier barrier, bool is_breach)
{
    ck_assert_int_eq(barrier_apply(&barrier, &ground->geometry, is_breach,
                                   geometry_rect(&ground->geometry), ground->walls),
                     FOG_OK);
}

/* Thin walls one way and solid ones the other, with doorways of one cell. Room 0 is sealed. */
static struct ground build_rooms(void)
{
    struct fog_error error;
    const float side = ROOMS_A_SIDE * ROOM_METRES;
    struct ground ground = {.geometry = {.width = side, .depth = side, .cell_size = 1}};
    ASSERT_OK(geometry_complete(&ground.geometry, &error));
    ground.walls = walls_create(&ground.geometry);
    for (int wall = 1; wall < ROOMS_A_SIDE; wall++) {
        const float at = (float)(wall * ROOM_METRES);
        build(&ground, (struct barrier){BARRIER_LINE, at, 0, at, side}, false);
        build(&ground, (struct barrier){BARRIER_BLOCK, 0, at, side, at + 1}, false);
        for (int room = wall == 1; room < ROOMS_A_SIDE; room++) {
            const float door = (float)(room * ROOM_METRES + 2 + (room + 3 * wall) % 8);
            build(&ground, (struct barrier){BARRIER_LINE, at, door, at, door + 1}, true);
            build(&ground, (struct barrier){BARRIER_BLOCK, door, at, door + 1, at + 1}, true);
        }
    }
    ASSERT_OK(ground_complete(&ground, &error));
    return ground;
}

/* For ten minutes. Gives the rooms that it was in, as a mask. */
static uint32_t follow(struct walk *walk, size_t walker, const struct ground *ground)
{
    uint32_t rooms = 0;
    double total = 0;
    size_t faults = 0;
    struct walk_position last = walk_step(walk, walker);
    for (int step = 0; step < 600 * 20; step++) {
        const struct walk_position next = walk_step(walk, walker);
        const struct cell from = {(uint32_t)last.x, (uint32_t)last.z};
        const struct cell to = {(uint32_t)next.x, (uint32_t)next.z};
        const struct cell vias[] = {{from.x, to.z}, {to.x, from.z}};
        const double distance = hypotf(next.x - last.x, next.z - last.z);
        bool has_way = false;
        for (size_t i = 0; i < COUNT_OF(vias); i++) {
            has_way |= way_is_straight(ground->walls, from, vias[i]) &&
                       way_is_straight(ground->walls, vias[i], to);
        }
        faults += !has_way || distance > 0.3001;
        total += distance;
        rooms |= 1U << (to.x / ROOM_METRES + to.z / ROOM_METRES * ROOMS_A_SIDE);
        last = next;
    }
    ck_assert_uint_eq(faults, 0);
    ck_assert_double_gt(total / 600, 0.98 * WALK_METRES_PER_SECOND);
    return rooms;
}

START_TEST(walkers_explore_the_largest_area_at_full_speed_and_cross_no_wall)
{
    struct ground ground = build_rooms();
    struct walk *walk =
        walk_create(&(struct walk_options){.walkers = 40, .rate_hz = 20, .ground = &ground});
    int visited = 0;
    for (size_t walker = 0; walker < 40; walker++) {
        const uint32_t rooms = follow(walk, walker, &ground);
        ck_assert_uint_eq(rooms & 1, 0);
        visited += __builtin_popcount(rooms);
    }
    ck_assert_int_gt(visited, 40 * 18);
    walk_destroy(walk);
    ground_free(&ground);
}
END_TEST

START_TEST(a_crossing_has_a_long_way_round_and_a_walker_who_is_shut_in_stands)
{
    struct ground ground = build_rooms();
    struct random random = {1};
    struct crossing crossing;
    ck_assert(!ground_find_crossing(&ground, &random, 0.5, 100, &crossing));
    ck_assert(ground_find_crossing(&ground, &random, 2, 100, &crossing));
    ck_assert(crossing.far.x < ROOM_METRES && crossing.far.z < ROOM_METRES);

    build(&ground, (struct barrier){BARRIER_BLOCK, 0, 0, 3, 3}, false);
    build(&ground, (struct barrier){BARRIER_BLOCK, 1, 1, 2, 2}, true);
    struct walk *walk =
        walk_create(&(struct walk_options){.walkers = 1, .rate_hz = 5, .ground = &ground});
    walk_place(walk, 0, (struct walk_position){1.2F, 1.2F});
    ck_assert_float_eq(walk_step(walk, 0).x, 1.5F);
    walk_destroy(walk);
    ground_free(&ground);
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

TEST_MAIN(walkers_explore_the_largest_area_at_full_speed_and_cross_no_wall,
          a_crossing_has_a_long_way_round_and_a_walker_who_is_shut_in_stands,
          lag_keeps_order_and_its_bounds_and_stalls_now_and_then,
          merged_samples_wait_for_their_update_and_unchanged_ones_are_set_apart,
          percentiles_err_high_by_less_than_one_percent,
          a_walker_covers_the_scene_at_six_metres_a_second)
