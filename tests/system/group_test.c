/* Parties, guilds and accounts: their maps, and who hears of them. */
#include "base/random.h"
#include "support/http.h"
#include "system/operator.h"
#include "system/stage.h"

#define REALM                                                                                      \
    "[scene fen]\nwidth = 1000\ndepth = 1000\nsight_radius = 20\nlandmarks = fen.csv\n"            \
    "[scene land]\nwidth = 3000\ndepth = 3000\ncell_size = 1\naward_xp = 0\n"

enum {
    GUILD = 70,
    MEMBERS = 40,
};

static const char *realm(void)
{
    test_write("fen.csv", "id,x,z,tier,xp\nmill,500,100,,50\nden,600,100,1,5\n");
    return REALM;
}

static const char *ids_in(const json_t *object, const char *name)
{
    const json_t *ids = json_object_get(object, name);
    const char *text = "";
    for (size_t i = 0; i < json_array_size(ids); i++) {
        text = test_format("%s%s ", text, json_string_value(json_array_get(ids, i)));
    }
    return text;
}

static void share_ground(struct stage *stage)
{
    stage_walk(stage, 1, "fen", 0, 1000, 100);
    stage_visit(stage, 1, "land", 50, 50);
    send_join_group(&stage->pen, 2, GUILD);
    stage_play(stage);
    send_join_group(&stage->pen, 1, GUILD);
    send_join_group(&stage->pen, 1, GUILD);
    stage_walk(stage, 1, "fen", 0, 200, 300);
    send_grant(&stage->pen, WHOM(.group = GUILD), GROUND("fen", .x = 9, .z = 900, .radius = 30));
    stage_walk(stage, 1, "fen", 0, 200, 500);
    stage_play(stage);
    for (int z = 100; z <= 500; z += 200) {
        ck_assert_int_eq(stage_fog(stage, 2, "fen", 125, (float)z), 0);
    }
    ck_assert_int_eq(stage_fog(stage, 2, "land", 50, 50), 0);
    ck_assert_int_eq(stage_fog(stage, 2, "fen", 9, 900), 0);
    ck_assert_int_eq(member_integer(stage_scene(stage, 2), "coverage"),
                     member_integer(stage_scene(stage, 1), "coverage"));
    ck_assert_str_eq(stage_awards(stage, 2), "");
    ck_assert_str_eq(stage_landmarks(stage, WHOM(.group = GUILD), "fen"), "mill ");
    ck_assert_str_eq(ids_in(peer_call(stage->admin, "group", "{\"group\": 70}"), "members"),
                     "1 2 ");

    stage_walk(stage, 2, "fen", 0, 1000, 100);
    stage_play(stage);
    ck_assert_str_eq(stage_awards(stage, 2),
                     "ground 100, landmark mill 50, ground 100, ground 100");
}

START_TEST(members_see_each_others_ground_and_are_paid_only_for_their_own)
{
    stage_run(realm(), share_ground);
}
END_TEST

static void part_ways(struct stage *stage)
{
    for (int64_t character = 1; character <= 3; character++) {
        send_join_group(&stage->pen, character, GUILD);
        stage_visit(stage, character, "fen", 100 * (float)character, 700);
    }
    stage_visit(stage, 1, "land", 50, 50);
    stage_play(stage);
    send_leave_group(&stage->pen, 2, GUILD, true);
    send_leave_group(&stage->pen, 3, GUILD, false);
    send_leave_group(&stage->pen, 3, GUILD, true);
    stage_visit(stage, 1, "fen", 400, 700);
    stage_visit(stage, 2, "fen", 500, 700);
    stage_play(stage);
    const char *seen[] = {"####.", "###.#", "..#.."};
    for (int character = 1; character <= 3; character++) {
        for (int at = 0; at < 5; at++) {
            ck_assert_int_eq(stage_fog(stage, character, "fen", 100 * (float)(at + 1), 700),
                             seen[character - 1][at] == '#' ? 0 : 255);
        }
    }
    ck_assert_int_eq(stage_fog(stage, 2, "land", 50, 50), 0);
    ck_assert_str_eq(ids_in(peer_call(stage->admin, "group", "{\"group\": 70}"), "members"), "1 ");
}

START_TEST(one_who_leaves_keeps_the_shared_ground_or_not_as_the_source_says)
{
    stage_run(realm(), part_ways);
}
END_TEST

static void join_many(struct stage *stage)
{
    stage_visit(stage, 1, "fen", 100, 700);
    for (int64_t group = LIMIT_GROUPS; group > 0; group--) {
        send_join_group(&stage->pen, 1, group);
        send_join_group(&stage->pen, 10 + group, group);
    }
    stage_play(stage);
    stage_visit(stage, 1, "fen", 200, 700);
    send_leave_group(&stage->pen, 1, 2, false);
    stage_visit(stage, 1, "fen", 300, 700);
    stage_play(stage);
    struct snapshot own = stage_look(stage, WHOM(.character = 1), "fen");
    uint32_t sent = 0;
    for (size_t i = 0; i < own.group_count; i++) {
        sent |= 1U << next_news(stage->admin).head.group;
    }
    ck_assert_uint_eq(sent, 0x1FA);
    snapshot_free(&own);
    ck_assert_str_eq(ids_in(stage_ask(stage, "show", 1, NULL), "groups"), "1 3 4 5 6 7 8 ");
    for (int64_t group = 1; group <= LIMIT_GROUPS; group++) {
        ck_assert_int_eq(stage_fog(stage, 10 + group, "fen", 200, 700), 0);
        ck_assert_int_eq(stage_fog(stage, 10 + group, "fen", 300, 700), group == 2 ? 255 : 0);
    }
}

START_TEST(a_step_reaches_each_of_eight_groups_which_are_listed_in_one_order)
{
    stage_run(realm(), join_many);
}
END_TEST

static int64_t updates_signed(const struct stage *stage)
{
    return (int64_t)http_metric(http_scrape(http_address(&stage->daemon)), "fogd_updates_total");
}

/* A member's player, once it has its own map and the group's. */
static struct peer *welcome_member(struct stage *stage, int64_t character, const char *scene)
{
    send_join_group(&stage->pen, character, GUILD);
    stage_play(stage);
    struct peer *player = stage_player(stage, character, scene);
    const struct snapshot own = next_news(player).head;
    ck_assert(own.character == character && own.group_count == 1 && own.groups[0] == GUILD);
    ck_assert_int_eq(next_news(player).head.group, GUILD);
    return player;
}

START_TEST(a_newcomers_ground_reaches_all_members_in_one_signed_update)
{
    struct stage stage = stage_open(realm(), ONLINE);
    struct peer *players[MEMBERS];
    for (int i = 0; i < MEMBERS; i++) {
        players[i] = welcome_member(&stage, 100 + i, "fen");
    }
    const int64_t before = updates_signed(&stage);
    stage_walk(&stage, 1, "fen", 0, 1000, 100);
    send_join_group(&stage.pen, 1, GUILD);
    stage_play(&stage);
    const ProtobufCBinaryData first = PEER_EXPECT(players[0], SNAPSHOT)->snapshot->data;
    for (int i = 1; i < MEMBERS; i++) {
        const ProtobufCBinaryData data = PEER_EXPECT(players[i], SNAPSHOT)->snapshot->data;
        ck_assert(data.len == first.len && memcmp(data.data, first.data, data.len) == 0);
    }
    ck_assert_int_eq(updates_signed(&stage), before + 1);

    struct fog_error error;
    struct snapshot update;
    ASSERT_OK(
        snapshot_verify((struct bytes){first.data, first.len}, &players[0]->keys, &update, &error));
    ck_assert(update.is_update && update.group == GUILD && update.xp == 0);
    ck_assert_str_eq(news_in(&update).landmarks, "mill ");
    stage_close(&stage);
}
END_TEST

static void speckle(struct peer *source, int64_t character, struct random *random)
{
    static struct peer_sample samples[10000];
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        samples[i] = (struct peer_sample){character, 0, random_between(random, 0, 3000),
                                          random_between(random, 0, 3000),
                                          .radius = random_between(random, 9, 13)};
    }
    peer_report(source, "land", 0, samples, COUNT_OF(samples));
    peer_await_acks(source);
}

/* A slow machine only raises the bound. */
START_TEST(a_group_that_never_rests_is_signed_a_few_times_a_second)
{
    struct stage stage = stage_open(realm(), ONLINE);
    struct peer *players[MEMBERS];
    for (int i = 0; i < MEMBERS; i++) {
        players[i] = welcome_member(&stage, 100 + i, "land");
    }
    send_join_group(stage.source, 1, GUILD);
    peer_await_acks(stage.source);
    const int64_t began_ms = peer_count(stage.admin, "uptime_ms");
    for (int row = 0; row < 300; row++) {
        for (int i = 0; i < 20; i++) {
            const struct peer_sample sample = {1, 0, (float)i, (float)row, .radius = 200};
            peer_report(stage.source, "land", 0, &sample, 1);
        }
    }
    peer_await_acks(stage.source);
    struct snapshot last = stage_look(&stage, WHOM(.group = GUILD), "land");
    int64_t most_heard = 0;
    for (int i = 0; i < MEMBERS; i++) {
        int64_t heard = 1;
        while (next_news(players[i]).head.revision < last.revision) {
            heard++;
        }
        most_heard = MAX_OF(most_heard, heard);
    }
    const int64_t turns = (peer_count(stage.admin, "uptime_ms") - began_ms) / 200 + 2;
    ck_assert_int_le(most_heard, turns);
    ck_assert_int_le(updates_signed(&stage), 3 * turns);
    snapshot_free(&last);
    stage_close(&stage);
}
END_TEST

START_TEST(a_player_gets_a_groups_map_only_while_it_is_a_member)
{
    struct stage stage = stage_open(realm(), ONLINE);
    struct peer *stayer = welcome_member(&stage, 1, "fen");
    struct peer *leaver = welcome_member(&stage, 2, "fen");
    send_leave_group(&stage.pen, 2, GUILD, false);
    stage_visit(&stage, 1, "fen", 500, 100);
    stage_play(&stage);
    while (next_news(stayer).head.group != GUILD) {
    }
    const struct snapshot farewell = next_news(leaver).head;
    ck_assert(farewell.character == 2 && farewell.group_count == 0);
    peer_ping(leaver);
    PEER_SEND(leaver, Subscribe, subscribe, SUBSCRIBE, .id = 2, .group = GUILD, .scene = "fen");
    peer_check_error(PEER_EXPECT(leaver, SNAPSHOT)->snapshot->error, FOG_FORBIDDEN, "alone");

    send_join_group(&stage.pen, 2, GUILD);
    stage_play(&stage);
    ck_assert_uint_eq(next_news(leaver).head.group_count, 1);
    const struct news back = next_news(leaver);
    ck_assert(back.head.group == GUILD && !back.head.is_update);
    ck_assert_str_eq(back.landmarks, "mill ");
    stage_close(&stage);
}
END_TEST

START_TEST(a_leaver_that_reads_slowly_gets_nothing_that_was_walked_after_it_left)
{
    struct random random = {3};
    struct stage stage = stage_open(realm(), ONLINE);
    struct peer *stayer = welcome_member(&stage, 1, "land");
    send_join_group(stage.source, 2, GUILD);
    send_join_group(stage.source, 3, GUILD);
    speckle(stage.source, 9, &random);
    struct peer *leaver = peer_open(&stage.daemon, NULL, NULL);
    peer_subscribe(leaver, 1, 2, "land");
    next_news(leaver);
    next_news(leaver);

    /* It stops reading in the middle of a large map, while the group's next update falls due. */
    peer_subscribe(leaver, 2, 9, "land");
    ck_assert(!PEER_EXPECT(leaver, SNAPSHOT)->snapshot->last);
    peer_step(stage.source, "land", (struct peer_sample){3, 0, .x = 5, .z = 5});
    next_news(stayer);
    send_leave_group(stage.source, 2, GUILD, false);
    speckle(stage.source, 3, &random);

    while (!PEER_EXPECT(leaver, SNAPSHOT)->snapshot->last) {
    }
    const struct snapshot farewell = next_news(leaver).head;
    ck_assert(farewell.character == 2 && farewell.group_count == 0);
    peer_ping(leaver);
    stage_close(&stage);
}
END_TEST

START_TEST(the_members_of_a_damaged_group_play_on)
{
    struct stage stage = stage_open(realm(), ONLINE);
    send_join_group(&stage.pen, 1, GUILD);
    stage_visit(&stage, 1, "fen", 100, 700);
    stage_play(&stage);
    daemon_stop(&stage.daemon);
    run_sql(file_in(&stage.daemon, "fog.db"), "DELETE FROM character WHERE id < 0");
    daemon_restart(&stage.daemon);
    stage_connect(&stage);

    struct peer *player = welcome_member(&stage, 1, "fen");
    stage_visit(&stage, 1, "fen", 500, 100);
    stage_play(&stage);
    ck_assert_str_eq(next_news(player).landmarks, "mill* ");
    stage_close(&stage);
}
END_TEST

static void change_groups_in_vain(struct peer *peer, int64_t character, int64_t group,
                                  enum fog_status status, const char *part)
{
    send_join_group(peer, character, group);
    send_expect_refusal(peer, status, part);
    send_leave_group(peer, character, group, true);
    send_expect_refusal(peer, status, part);
}

START_TEST(bad_ids_a_ninth_group_and_lesser_tokens_are_refused)
{
    struct stage stage = stage_open(realm(), ONLINE);
    change_groups_in_vain(stage.source, 1, 0, FOG_INVALID, "group 0: an id must be positive");
    change_groups_in_vain(stage.source, 1, INT64_MIN, FOG_INVALID, "must be positive");
    change_groups_in_vain(stage.source, -GUILD, 1, FOG_INVALID, "must be positive");
    change_groups_in_vain(stage_reporting_player(&stage, 1, "fen"), 1, GUILD, FOG_FORBIDDEN,
                          "a player may");
    const char *token = peer_token(&stage.daemon, "source", "\"scenes\": [\"fen\"]");
    change_groups_in_vain(peer_open(&stage.daemon, token, "fen"), 1, GUILD, FOG_FORBIDDEN,
                          "limited to some scenes");
    for (int64_t group = 0; group <= LIMIT_GROUPS; group++) {
        send_join_group(stage.source, 1, INT64_MAX - group);
    }
    send_expect_refusal(stage.source, FOG_OVER_LIMIT, "is in 8 groups");
    stage_close(&stage);
}
END_TEST

TEST_MAIN(members_see_each_others_ground_and_are_paid_only_for_their_own,
          one_who_leaves_keeps_the_shared_ground_or_not_as_the_source_says,
          a_step_reaches_each_of_eight_groups_which_are_listed_in_one_order,
          a_newcomers_ground_reaches_all_members_in_one_signed_update,
          a_group_that_never_rests_is_signed_a_few_times_a_second,
          a_player_gets_a_groups_map_only_while_it_is_a_member,
          a_leaver_that_reads_slowly_gets_nothing_that_was_walked_after_it_left,
          the_members_of_a_damaged_group_play_on,
          bad_ids_a_ninth_group_and_lesser_tokens_are_refused)
