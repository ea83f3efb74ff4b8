/* Tiers, their perks, and multipliers. */
#include <math.h>

#include "system/stage.h"

#define TIERS                                                                                      \
    "[cartography]\naward_area = 1000\ntier_xp = 0, 1000, 50000, 60000, 70000\n"                   \
    "tier_radius = 10, 20, 30, 40, 50\n"                                                           \
    "[scene moor]\nwidth = 1000\ndepth = 1000\n"                                                   \
    "[tier 3]\nnotes = 50\n[tier 1]\ngrid = yes\nnotes = 10\n"

static const char *standing(struct stage *stage, int64_t character)
{
    struct snapshot snapshot = stage_look(stage, WHOM(.character = character), "moor");
    const struct news news = news_in(&snapshot);
    const json_t *shown = stage_ask(stage, "show", character, NULL);
    ck_assert_int_eq(member_integer(shown, "tier"), news.head.tier);
    ck_assert_uint_eq(json_object_size(json_object_get(shown, "perks")), news.head.perks.count);
    return test_format("%u%s %s", news.head.tier,
                       json_is_true(json_object_get(shown, "tier_is_set")) ? " set" : "",
                       news.perks);
}

static void earn_and_set(struct stage *stage)
{
    stage_visit(stage, 1, "moor", 102, 102);
    stage_walk(stage, 2, "moor", 0, 1000, 500);
    send_set_tier(&stage->pen, 3, 4);
    stage_play(stage);
    ck_assert_str_eq(standing(stage, 1), "0 ");
    ck_assert_str_eq(standing(stage, 2), "1 grid=yes notes=10 ");
    ck_assert_str_eq(standing(stage, 3), "4 set grid=yes notes=50 ");

    stage_visit(stage, 3, "moor", 102, 102);
    send_set_tier(&stage->pen, 3, -1);
    send_set_tier(&stage->pen, 2, 0);
    stage_visit(stage, 2, "moor", 102, 102);
    stage_play(stage);
    ck_assert_int_eq(stage_fog(stage, 3, "moor", 130, 102), 0);
    ck_assert_int_eq(stage_fog(stage, 2, "moor", 114, 102), 255);
    ck_assert_str_eq(standing(stage, 2), "0 set ");
    ck_assert_str_eq(standing(stage, 3), "0 ");
}

START_TEST(a_tier_earned_or_set_brings_its_perks_and_its_radius)
{
    stage_run(TIERS, earn_and_set);
}
END_TEST

static void multiply(struct stage *stage)
{
    send_set_multiplier(&stage->pen, 1, 2.5F);
    send_set_multiplier(&stage->pen, 2, 0);
    stage_play(stage);
    stage_visit(stage, 1, "keep", 50, 50);
    stage_visit(stage, 2, "keep", 50, 50);
    send_set_multiplier(&stage->pen, 1, 1);
    send_set_multiplier(&stage->pen, 2, 1);
    stage_visit(stage, 1, "keep", 150, 50);
    stage_visit(stage, 2, "keep", 50, 50);
    stage_visit(stage, 2, "keep", 150, 50);
    stage_play(stage);
    ck_assert_str_eq(stage_awards(stage, 1), "ground 250, landmark gate 13, first gate 25, "
                                             "milestone 50% 50, ground 100");
    ck_assert_str_eq(stage_awards(stage, 2), "landmark gate 0, milestone 50% 0, ground 100");
    ck_assert_int_eq(stage_xp(stage, 1), 438);
}

START_TEST(a_multiplier_scales_every_later_award_and_saves_nothing_up)
{
    test_write("keep.csv", "id,x,z,xp,first_xp\ngate,50,50,5,10\n");
    stage_run("[scene keep]\nwidth = 200\ndepth = 100\ncell_size = 100\nreveal = cell\n"
              "landmarks = keep.csv\nmilestones = 50:20\n",
              multiply);
}
END_TEST

START_TEST(a_player_hears_at_once_of_a_new_tier_and_of_reloaded_perks)
{
    struct stage stage = stage_open(TIERS, ONLINE);
    struct peer *player = stage_player(&stage, 1, "moor");
    ck_assert_str_eq(next_news(player).perks, "");
    send_set_tier(&stage.pen, 1, 1);
    stage_play(&stage);
    const struct news promoted = next_news(player);
    ck_assert(promoted.head.is_update && promoted.head.tier == 1);
    ck_assert_str_eq(promoted.perks, "grid=yes notes=10 ");

    test_write("fogd1.ini", TIERS "compass = brass\n");
    peer_call(stage.admin, "reload", NULL);
    ck_assert_str_eq(next_news(player).perks, "grid=yes notes=10 compass=brass ");
    stage_close(&stage);
}
END_TEST

START_TEST(bad_values_and_players_are_refused_and_change_nothing)
{
    struct stage stage = stage_open(TIERS, ONLINE);
    struct peer *source =
        peer_open(&stage.daemon, peer_token(&stage.daemon, "source", NULL), "game");
    const int32_t tiers[] = {-2, 5, INT32_MAX};
    for (size_t i = 0; i < COUNT_OF(tiers); i++) {
        send_set_tier(source, 1, tiers[i]);
        send_expect_refusal(source, FOG_INVALID, "a tier is from 0 to 4");
    }
    const float multipliers[] = {-1, 1001, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(multipliers); i++) {
        send_set_multiplier(source, 1, multipliers[i]);
        send_expect_refusal(source, FOG_INVALID, "a multiplier is from 0 to 1000");
    }
    send_set_tier(source, -7, 1);
    send_expect_refusal(source, FOG_INVALID, "must be positive");
    send_set_multiplier(source, 0, 2);
    send_expect_refusal(source, FOG_INVALID, "must be positive");

    struct peer *player = stage_reporting_player(&stage, 1, "moor");
    send_set_tier(player, 1, 4);
    send_expect_refusal(player, FOG_FORBIDDEN, "a player may give no command");
    send_set_multiplier(player, 1, 9);
    send_expect_refusal(player, FOG_FORBIDDEN, "a player may give no command");
    peer_check_error(peer_try_call(source, "show", "{\"character\": 1}")->error, FOG_NOT_FOUND,
                     "never been seen");
    stage_close(&stage);
}
END_TEST

TEST_MAIN(a_tier_earned_or_set_brings_its_perks_and_its_radius,
          a_multiplier_scales_every_later_award_and_saves_nothing_up,
          a_player_hears_at_once_of_a_new_tier_and_of_reloaded_perks,
          bad_values_and_players_are_refused_and_change_nothing)
