#include "engine/cache.h"
#include "engine/orders.h"
#include "support/rig.h"
#include "support/test.h"

START_TEST(a_character_leaves_only_once_its_checkpoint_is_on_disk)
{
    struct rig *rig = rig_start(rig_create());
    rig_walk(rig, 1, 100);
    const uint64_t coverage = rig_coverage(rig, 1, FIELD, 0);
    rig_tick(rig, 2 * rig->limits.unload_after_ms);
    engine_flush(rig->engine);
    ck_assert_uint_eq(rig->commit->characters.count, 1);
    rig_tick(rig, 1000);
    ck_assert_uint_eq(rig->counts.evictions, 0);

    rig_finish_commit(rig);
    rig_tick(rig, 1000);
    ck_assert_uint_eq(rig->counts.evictions, 1);
    ck_assert_uint_eq(rig->engine->cache_bytes, 0);
    ck_assert_uint_eq(rig_coverage(rig, 1, FIELD, 0), coverage);
    rig_destroy(rig);
}
END_TEST

START_TEST(a_map_with_nothing_on_it_is_not_taken_for_a_lost_one)
{
    struct rig *rig = rig_start(rig_create());
    rig_send(rig, "a", TOWER, (struct sample){.character = 1, .x = -5000});
    rig_walk(rig, 1, 100);
    rig_tick(rig, 2 * rig->limits.unload_after_ms);

    rig_send(rig, "a", TOWER, (struct sample){.character = 1, .x = 50, .z = 50});
    ck_assert_uint_eq(rig->counts.damaged_maps, 0);
    ck_assert_uint_gt(rig_coverage(rig, 1, TOWER, 0), 0);
    rig_destroy(rig);
}
END_TEST

START_TEST(a_character_larger_than_the_cache_still_walks_and_leaves)
{
    struct rig *rig = rig_create();
    rig->limits.cache_bytes = 8;
    rig_walk(rig_start(rig), 1, 100);
    ck_assert_uint_gt(rig->counts.evictions, 0);

    struct fog_error error;
    for (int tries = 0; orders_apply(rig->engine, rig_stream(rig, "a"), 41,
                                     &(struct order){.kind = ORDER_LEAVE, .character = 1},
                                     &rig->waiter, &error) != APPLIED_ALL;
         tries++) {
        ck_assert_int_lt(tries, 100);
        rig_wait(rig);
    }
    ck_assert(!rig_character(rig, 1, 0, 0)->summary.trail.is_unbroken);
    rig_destroy(rig);
}
END_TEST

static void ignore(struct watcher *watcher)
{
    (void)watcher;
}

START_TEST(watched_characters_that_fill_the_cache_do_not_hold_others_up)
{
    struct rig *rig = rig_start(rig_create());
    struct watcher watcher = {.notice = ignore};
    rig_walk(rig, 1, 100);
    struct character *watched = rig_character(rig, 1, FIELD, 0);
    list_append(&watched->upkeep.watchers, &watcher.link);
    rig->engine->limits.cache_bytes = (int64_t)rig->engine->cache_bytes - 1;

    rig_character(rig, 2, FIELD, 0);
    const int64_t start_ms = rig->now.wall_ms;
    rig_send(rig, "a", FIELD, (struct sample){2, -1000, 0, 0, 100, 20, SAMPLE_BLIND});
    rig_send(rig, "a", FIELD, (struct sample){2, -500, 0, 0, 100, 20, SAMPLE_BLIND});
    ck_assert_int_eq(rig->now.wall_ms, start_ms);
    rig_walk(rig, 2, 100);
    ck_assert_uint_eq(rig_coverage(rig, 2, FIELD, 0), rig_coverage(rig, 1, FIELD, 0));
    ck_assert_ptr_eq(rig_character(rig, 1, FIELD, 0), watched);
    rig_destroy(rig);
}
END_TEST

TEST_MAIN(a_character_leaves_only_once_its_checkpoint_is_on_disk,
          a_map_with_nothing_on_it_is_not_taken_for_a_lost_one,
          a_character_larger_than_the_cache_still_walks_and_leaves,
          watched_characters_that_fill_the_cache_do_not_hold_others_up)
