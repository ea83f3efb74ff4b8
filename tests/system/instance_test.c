/* Maps that last only as long as their instance. */
#include "system/valley.h"

static void walk(struct valley *valley, const char *scene, uint64_t instance, float z)
{
    valley_walk_in(valley, 1, GROUND(scene, .instance = instance, .z = z), 0);
}

static int64_t fog_in(struct valley *valley, int64_t character, int instance, int x, int z)
{
    peer_await_acks(valley->peer);
    const char *arguments = test_format("{\"character\": \"%" PRId64 "\", \"scene\": \"dungeon\","
                                        " \"instance\": \"%d\", \"x\": %d, \"z\": %d}",
                                        character, instance, x, z);
    return member_integer(peer_call(valley->peer, "at", arguments), "fog");
}

static int64_t count_rows(const struct valley *valley)
{
    return valley_ask(valley, "SELECT (SELECT count(*) FROM map) + (SELECT count(*) FROM block)"
                              " + (SELECT count(*) FROM instance)");
}

static struct peer *watch(const struct valley *valley, const char *scene, uint64_t instance)
{
    struct peer *watcher = peer_open(&valley->daemon, NULL, NULL);
    PEER_SEND(watcher, Subscribe, subscribe, SUBSCRIBE, .id = 1, .character = 1,
              .scene = (char *)scene, .instance = instance);
    return watcher;
}

static void play_two_instances(int server)
{
    struct valley valley = valley_start(server);
    send_join_group(valley.peer, 1, 7);
    send_join_group(valley.peer, 2, 7);
    walk(&valley, "dungeon", 1, 100);
    const int64_t xp = valley_xp(&valley, 1);
    walk(&valley, "dungeon", 2, 300);
    valley_crash(&valley);
    for (int64_t character = 1; character <= 2; character++) {
        ck_assert_int_eq(fog_in(&valley, character, 1, 200, 100), 0);
        ck_assert_int_eq(fog_in(&valley, character, 2, 200, 100), 255);
        ck_assert_int_eq(fog_in(&valley, character, 2, 200, 300), 0);
    }
    walk(&valley, "dungeon", 1, 100);
    const int64_t xp_of_both = valley_xp(&valley, 1);
    ck_assert(xp > 0 && xp_of_both >= 2 * xp && xp_of_both <= 2 * xp + 10);

    send_close_instance(valley.peer, "dungeon", 1);
    valley_crash(&valley);
    ck_assert_int_eq(fog_in(&valley, 1, 1, 200, 100), 255);
    ck_assert_int_eq(fog_in(&valley, 1, 2, 200, 300), 0);
    ck_assert_int_eq(valley_xp(&valley, 1), xp_of_both);
    walk(&valley, "dungeon", 1, 100);
    ck_assert_int_ge(valley_xp(&valley, 1), xp_of_both + xp);

    send_close_instance(valley.peer, "dungeon", 1);
    send_close_instance(valley.peer, "dungeon", 2);
    valley_finish(&valley);
    ck_assert_int_eq(count_rows(&valley), 0);
}

START_TEST(instances_are_apart_survive_kills_and_leave_no_rows)
{
    play_two_instances(ROOMY);
    play_two_instances(CRAMPED);
}
END_TEST

START_TEST(a_number_used_again_does_not_join_the_old_trail)
{
    struct valley valley = valley_start(ROOMY);
    peer_report(valley.peer, "dungeon", 1, &(struct peer_sample){1, 1000, .x = 100, .z = 100}, 1);
    send_close_instance(valley.peer, "dungeon", 1);
    peer_report(valley.peer, "dungeon", 1, &(struct peer_sample){1, 5000, .x = 200, .z = 100}, 1);
    peer_report(valley.peer, "dungeon", 1, &(struct peer_sample){1, 9000, .x = 300, .z = 100}, 1);
    valley_crash(&valley);
    ck_assert_int_eq(fog_in(&valley, 1, 1, 150, 100), 255);
    ck_assert_int_eq(fog_in(&valley, 1, 1, 250, 100), 0);
    valley_finish(&valley);
}
END_TEST

START_TEST(a_watcher_sees_each_opening_and_closing_in_a_later_epoch)
{
    struct valley valley = valley_start(ROOMY);
    struct peer *watcher = watch(&valley, "dungeon", 9);
    struct glimpse seen = valley_glimpse(watcher);
    for (int round = 0; round < 2; round++) {
        ck_assert(seen.is_empty);
        walk(&valley, "dungeon", 9, 100);
        seen = valley_next_epoch(watcher, seen);
        ck_assert(!seen.is_empty);
        send_close_instance(valley.peer, "dungeon", 9);
        seen = valley_next_epoch(watcher, seen);
    }
    valley_crash(&valley);
    const struct glimpse later = valley_glimpse(watch(&valley, "dungeon", 9));
    ck_assert(later.is_empty && later.epoch >= seen.epoch);
    valley_finish(&valley);
}
END_TEST

START_TEST(a_quiet_instance_expires)
{
    struct valley valley = valley_start(CRAMPED);
    struct peer *watcher = watch(&valley, "cellar", 3);
    struct glimpse seen = valley_glimpse(watcher);
    walk(&valley, "cellar", 3, 100);
    const int64_t xp = valley_xp(&valley, 1);
    do {
        seen = valley_next_epoch(watcher, seen);
    } while (!seen.is_empty);
    WAIT_UNTIL(count_rows(&valley) == 0);
    ck_assert_int_eq(valley_xp(&valley, 1), xp);
    valley_finish(&valley);
}
END_TEST

START_TEST(a_reset_covers_every_instance_and_the_xp_of_closed_ones)
{
    struct valley valley = valley_start(ROOMY);
    for (uint64_t instance = 1; instance <= 3; instance++) {
        walk(&valley, "dungeon", instance, 100);
    }
    send_close_instance(valley.peer, "dungeon", 3);
    send_reset(valley.peer, WHOM(.character = 1), GROUND("dungeon"), true);
    valley_crash(&valley);
    ck_assert_int_eq(fog_in(&valley, 1, 1, 200, 100), 255);
    ck_assert_int_eq(fog_in(&valley, 1, 2, 200, 100), 255);
    ck_assert_int_eq(valley_xp(&valley, 1), 0);

    walk(&valley, "dungeon", 1, 100);
    valley_walk_in(&valley, 2, GROUND("dungeon", .instance = 1, .z = 100), 0);
    ck_assert_int_eq(valley_xp(&valley, 1), valley_xp(&valley, 2));
    valley_finish(&valley);
}
END_TEST

TEST_MAIN(instances_are_apart_survive_kills_and_leave_no_rows,
          a_number_used_again_does_not_join_the_old_trail,
          a_watcher_sees_each_opening_and_closing_in_a_later_epoch, a_quiet_instance_expires,
          a_reset_covers_every_instance_and_the_xp_of_closed_ones)
