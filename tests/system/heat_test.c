/* The calls that count who has explored each cell. */
#include <endian.h>
#include <sodium.h>

#include "system/valley.h"

static json_t *ask(struct valley *valley, const char *scene, const char *more)
{
    peer_await_acks(valley->peer);
    return peer_call(valley->peer, "heatmap", test_format("{\"scene\": \"%s\"%s}", scene, more));
}

static json_t *count_with(struct valley *valley, const char *scene, const char *more)
{
    json_t *answer;
    WAIT_UNTIL(json_is_true(json_object_get(answer = ask(valley, scene, more), "ready")));
    return answer;
}

static int64_t count(struct valley *valley, const char *scene)
{
    return member_integer(count_with(valley, scene, ", \"max_age_ms\": 0"), "characters");
}

/* At a place in metres. */
static uint32_t heat_at(struct valley *valley, const char *scene, int x, int z)
{
    const char *text =
        member_text(peer_call(valley->peer, "heat",
                              test_format("{\"scene\": \"%s\", \"x\": %d, \"z\": %d, \"width\": 1,"
                                          " \"depth\": 1}",
                                          scene, x / 4, z / 4)),
                    "counts");
    uint32_t value;
    ck_assert_int_eq(sodium_base642bin((uint8_t *)&value, sizeof value, text, strlen(text), NULL,
                                       NULL, NULL, sodium_base64_VARIANT_ORIGINAL),
                     0);
    return le32toh(value);
}

static void assert_refused(struct peer *peer, const char *call, const char *arguments,
                           enum fog_status status, const char *part)
{
    peer_check_error(peer_try_call(peer, call, arguments)->error, status, part);
}

/* They take three roads in turn. */
static void send_crowd(struct valley *valley, int64_t size)
{
    for (int64_t id = 1; id <= size; id++) {
        const struct peer_sample sample = {id, 1000, 200, (float)(100 + id % 3 * 100), .y = 0};
        peer_report(valley->peer, "valley", 0, &sample, 1);
    }
}

START_TEST(unsaved_walking_counts_and_gifts_groups_and_other_floors_do_not)
{
    struct valley valley = valley_start(ROOMY);
    send_join_group(valley.peer, 1, 7);
    valley_walk(&valley, 1);
    valley_walk(&valley, 2);
    valley_walk_in(&valley, 2, GROUND("valley", .z = 200), 0);
    valley_walk_in(&valley, 3, GROUND("valley", .z = 300), 60);
    send_grant(valley.peer, WHOM(.character = 4), GROUND("valley"));

    const json_t *answer = count_with(&valley, "valley", "");
    ck_assert_int_eq(member_integer(answer, "characters"), 2);
    ck_assert_int_eq(member_integer(answer, "most"), 2);
    ck_assert_int_eq(member_integer(answer, "step"), 1);
    ck_assert_uint_eq(heat_at(&valley, "valley", 200, 100), 2);
    ck_assert_uint_eq(heat_at(&valley, "valley", 200, 200), 1);
    ck_assert_uint_eq(heat_at(&valley, "valley", 200, 300), 0);
    ck_assert_int_eq(member_integer(count_with(&valley, "valley", ", \"floor\": 1"), "most"), 1);
    valley_finish(&valley);
}
END_TEST

START_TEST(a_count_is_kept_until_a_fresher_one_is_asked_for)
{
    struct valley valley = valley_start(CRAMPED);
    valley_walk(&valley, 1);
    ck_assert_int_eq(count(&valley, "valley"), 1);
    valley_walk(&valley, 2);
    ck_assert(json_is_true(json_object_get(ask(&valley, "valley", ""), "ready")));
    ck_assert_uint_eq(heat_at(&valley, "valley", 200, 100), 1);

    const json_t *begun = ask(&valley, "valley", ", \"max_age_ms\": 0");
    ck_assert(json_is_false(json_object_get(begun, "ready")));
    ck_assert_int_eq(member_integer(begun, "characters"), 1);
    ck_assert_int_eq(member_integer(count_with(&valley, "valley", ""), "characters"), 2);
    valley_finish(&valley);
}
END_TEST

START_TEST(instance_maps_count_once_a_character_and_only_while_open)
{
    struct valley valley = valley_start(ROOMY);
    valley_walk_in(&valley, 1, GROUND("dungeon", .instance = 1, .z = 100), 0);
    valley_walk_in(&valley, 2, GROUND("dungeon", .instance = 1, .z = 100), 0);
    valley_walk_in(&valley, 1, GROUND("dungeon", .instance = 2, .z = 300), 0);
    ck_assert_int_eq(count(&valley, "dungeon"), 2);
    ck_assert_uint_eq(heat_at(&valley, "dungeon", 200, 100), 1);
    ck_assert_uint_eq(heat_at(&valley, "dungeon", 200, 300), 1);

    send_close_instance(valley.peer, "dungeon", 1);
    ck_assert_int_eq(count(&valley, "dungeon"), 1);
    ck_assert_uint_eq(heat_at(&valley, "dungeon", 200, 100), 0);
    valley_finish(&valley);
}
END_TEST

START_TEST(a_count_waits_for_a_reset_of_everyone)
{
    struct valley valley = valley_start(ROOMY);
    send_crowd(&valley, 3000);
    ck_assert_int_eq(count(&valley, "valley"), 3000);
    send_reset(valley.peer, WHOM(.everyone = true), GROUND("valley", .width = 400, .depth = 150),
               false);
    ck_assert_int_eq(count(&valley, "valley"), 2000);
    ck_assert_uint_eq(heat_at(&valley, "valley", 200, 100), 0);
    ck_assert_uint_eq(heat_at(&valley, "valley", 200, 200), 1000);
    valley_finish(&valley);
}
END_TEST

START_TEST(a_reload_or_a_stop_calls_off_a_count)
{
    struct valley valley = valley_start(ROOMY);
    send_crowd(&valley, 6000);
    ask(&valley, "valley", "");
    peer_call(valley.peer, "reload", "{}");
    ck_assert_int_eq(count(&valley, "valley"), 6000);

    ask(&valley, "valley", ", \"max_age_ms\": 0");
    daemon_stop(&valley.daemon);
    valley_reconnect(&valley);
    ck_assert_int_eq(count(&valley, "valley"), 6000);
    valley_finish(&valley);
}
END_TEST

START_TEST(only_the_last_few_counts_are_kept)
{
    struct valley valley = {.daemon = daemon_start("[scene tower]\nwidth = 98\ndepth = 98\n"
                                                   "floor_heights = 1, 2, 3, 4\n")};
    valley.peer = peer_open(&valley.daemon, NULL, "zone");
    for (int floor = 0; floor <= 4; floor++) {
        count_with(&valley, "tower", test_format(", \"floor\": %d", floor));
    }
    assert_refused(valley.peer, "heat",
                   "{\"scene\": \"tower\", \"x\": 0, \"z\": 0, \"width\": 1, \"depth\": 1}",
                   FOG_NOT_FOUND, "call heatmap until it is ready");
    count_with(&valley, "tower", "");
    ck_assert_uint_eq(heat_at(&valley, "tower", 0, 0), 0);
    valley_finish(&valley);
}
END_TEST

START_TEST(bad_arguments_and_other_scenes_are_refused)
{
    struct valley valley = valley_start(ROOMY);
    assert_refused(valley.peer, "heatmap", "{\"scene\": \"valley\", \"floor\": 2}", FOG_NOT_FOUND,
                   "floor");
    assert_refused(valley.peer, "heatmap", "{\"scene\": \"valley\", \"max_age_ms\": -1}",
                   FOG_INVALID, "max_age_ms must be");
    const char *token = peer_token(&valley.daemon, "source", "\"scenes\": [\"cellar\"]");
    assert_refused(peer_open(&valley.daemon, token, NULL), "heatmap", "{\"scene\": \"valley\"}",
                   FOG_FORBIDDEN, "valley");
    valley_finish(&valley);
}
END_TEST

TEST_MAIN(unsaved_walking_counts_and_gifts_groups_and_other_floors_do_not,
          a_count_is_kept_until_a_fresher_one_is_asked_for,
          instance_maps_count_once_a_character_and_only_while_open,
          a_count_waits_for_a_reset_of_everyone, a_reload_or_a_stop_calls_off_a_count,
          only_the_last_few_counts_are_kept, bad_arguments_and_other_scenes_are_refused)
