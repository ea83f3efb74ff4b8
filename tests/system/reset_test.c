/* Resets of a character, a group and everyone. */
#include "system/valley.h"

#define WEST GROUND("valley", .width = 200, .depth = 400)

static void await_sweep(struct valley *valley)
{
    peer_await_acks(valley->peer);
    WAIT_UNTIL(peer_count(valley->peer, "pending_resets") == 0);
}

static void reset_and_walk_again(int server, bool takes_back_xp)
{
    struct valley valley = valley_start(server);
    valley_walk(&valley, 1);
    const int64_t xp = valley_xp(&valley, 1);
    const int64_t kept = takes_back_xp ? 0 : xp;
    ck_assert_int_gt(xp, MILL_XP + WELL_XP + MILESTONE_XP);
    send_grant(valley.peer, WHOM(.character = 1), GROUND("valley", .x = 9, .z = 100, .radius = 50));
    send_reset(valley.peer, WHOM(.character = 1), GROUND("valley"), takes_back_xp);
    valley_crash(&valley);
    ck_assert_int_eq(valley_fog(&valley, 1, 10), 255);
    ck_assert_int_eq(valley_xp(&valley, 1), kept);

    const uint64_t number = valley.peer->next_number - 1;
    valley_walk(&valley, 1);
    valley_crash(&valley);
    const uint64_t next_number = valley.peer->next_number;
    valley.peer->next_number = number;
    send_reset(valley.peer, WHOM(.character = 1), GROUND("valley"), takes_back_xp);
    valley.peer->next_number = next_number;
    ck_assert_int_eq(valley_fog(&valley, 1, 10), 0);
    ck_assert_int_eq(valley_xp(&valley, 1), kept + xp);
    valley_finish(&valley);
}

START_TEST(a_reset_sticks_is_made_once_and_lets_the_ground_pay_again)
{
    reset_and_walk_again(ROOMY, true);
    reset_and_walk_again(CRAMPED, false);
}
END_TEST

START_TEST(an_area_takes_back_what_it_paid_from_a_character_that_is_offline)
{
    struct valley valley = valley_start(ROOMY);
    valley_walk(&valley, 1);
    valley_walk_in(&valley, 1, GROUND("valley", .z = 100), 60);
    const int64_t xp = valley_xp(&valley, 1);
    daemon_stop(&valley.daemon);
    valley_reconnect(&valley);

    send_reset(valley.peer, WHOM(.character = 1), WEST, true);
    valley_crash(&valley);
    ck_assert_int_eq(valley_fog(&valley, 1, 198), 255);
    ck_assert_int_eq(valley_fog(&valley, 1, 202), 0);
    /* Some 200 by 33 m of road, in whole awards. The floor above is untouched. */
    const int64_t for_ground = xp - valley_xp(&valley, 1) - MILL_XP - MILESTONE_XP;
    ck_assert_msg(for_ground == 60 || for_ground == 70, "%" PRId64, for_ground);

    valley_walk(&valley, 1);
    ck_assert_int_eq(valley_xp(&valley, 1), xp);
    valley_finish(&valley);
}
END_TEST

START_TEST(a_watcher_gets_a_whole_map_in_a_later_epoch)
{
    struct valley valley = valley_start(ROOMY);
    struct peer *watcher = peer_open(&valley.daemon, NULL, NULL);
    peer_subscribe(watcher, 1, 1, "valley");
    struct glimpse seen = valley_glimpse(watcher);
    for (int everyone = 0; everyone < 2; everyone++) {
        valley_walk(&valley, 1);
        send_reset(valley.peer, WHOM(.character = !everyone, .everyone = everyone),
                   GROUND("valley"), true);
        seen = valley_next_epoch(watcher, seen);
        ck_assert(seen.is_empty);
        ck_assert_int_eq(seen.xp, 0);
    }
    valley_crash(&valley);
    watcher = peer_open(&valley.daemon, NULL, NULL);
    peer_subscribe(watcher, 1, 1, "valley");
    ck_assert_uint_eq(valley_glimpse(watcher).epoch, seen.epoch);
    valley_finish(&valley);
}
END_TEST

START_TEST(the_next_sample_is_not_joined_to_one_before_the_reset)
{
    struct valley valley = valley_start(ROOMY);
    peer_step(valley.peer, "valley", (struct peer_sample){1, 1000, .x = 100, .z = 100});
    send_reset(valley.peer, WHOM(.character = 1), GROUND("valley"), false);
    peer_step(valley.peer, "valley", (struct peer_sample){1, 5000, .x = 200, .z = 100});
    ck_assert_int_eq(valley_fog(&valley, 1, 100), 255);
    valley_finish(&valley);
}
END_TEST

START_TEST(a_group_and_its_members_are_reset_apart)
{
    struct valley valley = valley_start(ROOMY);
    send_join_group(valley.peer, 1, 7);
    send_join_group(valley.peer, 2, 7);
    valley_walk(&valley, 1);
    const int64_t xp = valley_xp(&valley, 1);
    send_reset(valley.peer, WHOM(.group = 7), WEST, true);
    valley_crash(&valley);
    ck_assert_int_eq(valley_fog(&valley, 2, 100), 255);
    ck_assert_int_eq(valley_fog(&valley, 1, 100), 0);
    ck_assert_int_eq(valley_xp(&valley, 1), xp);

    send_reset(valley.peer, WHOM(.character = 1), GROUND("valley"), true);
    ck_assert_int_eq(valley_fog(&valley, 1, 100), 255);
    ck_assert_int_eq(valley_fog(&valley, 1, 300), 0);
    send_reset(valley.peer, WHOM(.everyone = true), GROUND("valley"), true);
    ck_assert_int_eq(valley_fog(&valley, 1, 300), 255);
    await_sweep(&valley);
    ck_assert_int_eq(valley_ask(&valley, "SELECT count(*) FROM first"), 0);
    valley_finish(&valley);
}
END_TEST

enum {
    CROWD = 3000
};

static void gather_crowd(struct valley *valley)
{
    static struct peer_sample samples[CROWD];
    for (int i = 0; i < CROWD; i++) {
        samples[i] = (struct peer_sample){i + 1, .x = 50, .z = 100, .radius = 30};
    }
    peer_report(valley->peer, "valley", 0, samples, CROWD);
    peer_await_acks(valley->peer);
}

static void reset_a_crowd(int server, struct ground ground)
{
    struct valley valley = valley_start(server);
    gather_crowd(&valley);
    daemon_stop(&valley.daemon);
    valley_reconnect(&valley);
    valley_walk(&valley, CROWD + 1);
    const int64_t xp = valley_xp(&valley, CROWD + 1);

    const uint64_t number = valley.peer->next_number;
    send_reset(valley.peer, WHOM(.everyone = true), ground, true);
    valley_walk(&valley, CROWD);
    valley_crash(&valley);
    const uint64_t next_number = valley.peer->next_number;
    valley.peer->next_number = number;
    send_reset(valley.peer, WHOM(.everyone = true), ground, true);
    valley.peer->next_number = next_number;
    ck_assert_int_eq(valley_fog(&valley, CROWD - 1, 50), 255);
    WAIT_UNTIL(valley_ask(&valley, "SELECT count(*) FROM award WHERE xp < 0") > CROWD / 4);
    valley_crash(&valley);

    await_sweep(&valley);
    ck_assert_int_eq(valley_xp(&valley, CROWD), xp);
    ck_assert_int_eq(valley_fog(&valley, CROWD, 50), 0);
    ck_assert_int_eq(valley_fog(&valley, CROWD + 1, 50), 255);
    ck_assert_int_eq(valley_ask(&valley, "SELECT count(*) FROM award WHERE xp < 0"), CROWD + 1);
    ck_assert_int_eq(valley_ask(&valley, "SELECT count(*) FROM progress WHERE resets = 1"),
                     CROWD + 1);
    ck_assert_int_eq(
        valley_ask(&valley, test_format("SELECT sum(xp) FROM award WHERE character < %d", CROWD)),
        0);
    valley_finish(&valley);
}

START_TEST(everyone_is_reset_exactly_once_across_kills)
{
    reset_a_crowd(ROOMY, GROUND("valley"));
}
END_TEST

START_TEST(so_is_an_area_with_a_tiny_cache)
{
    reset_a_crowd(CRAMPED, WEST);
}
END_TEST

START_TEST(a_reset_that_makes_no_sense_is_refused)
{
    struct valley valley = valley_start(ROOMY);
    valley_walk(&valley, 1);
    send_reset(valley.peer, WHOM(.character = 1, .everyone = true), GROUND("valley"), true);
    send_expect_refusal(valley.peer, FOG_INVALID, "one of a character, a group and everyone");
    send_reset(valley.peer, WHOM(.character = 1), GROUND(NULL), true);
    send_expect_refusal(valley.peer, FOG_INVALID, "names no ground");
    send_reset(valley.peer, WHOM(.character = 1), GROUND("valley", .region = "mil"), true);
    send_expect_refusal(valley.peer, FOG_NOT_FOUND, "no region");
    send_reset(valley.peer, WHOM(.character = 1), GROUND("valley", .x = -900, .radius = 5), true);
    ck_assert_int_eq(valley_fog(&valley, 1, 100), 0);
    valley_finish(&valley);
}
END_TEST

TEST_MAIN(a_reset_sticks_is_made_once_and_lets_the_ground_pay_again,
          an_area_takes_back_what_it_paid_from_a_character_that_is_offline,
          a_watcher_gets_a_whole_map_in_a_later_epoch,
          the_next_sample_is_not_joined_to_one_before_the_reset,
          a_group_and_its_members_are_reset_apart, everyone_is_reset_exactly_once_across_kills,
          so_is_an_area_with_a_tiny_cache, a_reset_that_makes_no_sense_is_refused)
