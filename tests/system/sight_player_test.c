/* Players who report their own positions among walls. */
#include "system/keep.h"

/* Fast enough for any one test's moves to be within its first budget, so only walls refuse any. */
static struct peer *start_at(const struct test_daemon *daemon, const char *scene, float x, float z)
{
    const char *claims = test_format("\"character\": 7, \"report\": {\"scene\": \"%s\", \"x\": %g, "
                                     "\"z\": %g, \"speed\": 20}",
                                     scene, x, z);
    struct peer *player = peer_open(daemon, peer_token(daemon, "player", claims), "own");
    peer_step(player, scene, (struct peer_sample){7, .x = x, .z = z});
    return player;
}

static bool moves(struct peer *player, const char *scene, float x, float y, float z)
{
    const uint64_t refused = player->ack.refused;
    peer_report(player, scene, 0, &(struct peer_sample){7, .x = x, .y = y, .z = z}, 1);
    while (player->ack.number + 1 < player->next_number) {
        const Fog__ServerMessage *message = peer_read(player);
        if (message->body_case == FOG__SERVER_MESSAGE__BODY_REFUSAL) {
            peer_check_error(message->refusal->error, FOG_TOO_FAR, "wall");
        }
    }
    return player->ack.refused == refused;
}

START_TEST(a_player_goes_round_corners_and_through_open_doors_only)
{
    struct test_daemon daemon = daemon_start(keep_config(""));
    struct peer *game = peer_open(&daemon, NULL, "game");
    struct peer *player = start_at(&daemon, "keep", 3, 5.5F);
    ck_assert(moves(player, "keep", 1.5F, 0, 7));
    ck_assert(moves(player, "keep", 3, 0, 8.5F));
    ck_assert(moves(player, "keep", 9.5F, 0, 2.5F));
    ck_assert(!moves(player, "keep", 11.5F, 0, 3.5F));
    ck_assert(!moves(player, "keep", 10.5F, 0, 3.5F));
    ck_assert(!moves(player, "keep", 9.5F, 0, -2));
    ck_assert_int_eq(peer_fog_at(game, 7, "keep", 12, 3), 255);

    SET_DOOR(game, "keep", .id = "vault", .open = true);
    peer_await_acks(game);
    ck_assert(moves(player, "keep", 11.5F, 0, 4.5F));
    SET_DOOR(game, "keep", .id = "vault");
    peer_await_acks(game);
    ck_assert(!moves(player, "keep", 9.5F, 0, 3.5F));
    daemon_stop(&daemon);
}
END_TEST

START_TEST(no_wall_is_crept_through_or_passed_off_the_grid)
{
    struct test_daemon daemon = daemon_start(keep_config(""));
    struct peer *game = peer_open(&daemon, NULL, "game");
    SET_WALL(game, "field", .id = "thick", BLOCK(10, 0, 1, 400));
    SET_WALL(game, "field", .id = "thin", LINE(9, 0, 9, 400));
    peer_await_acks(game);
    struct peer *player = start_at(&daemon, "field", 9.5F, 0.5F);
    for (int off_grid = 0; off_grid < 2; off_grid++) {
        const float z = off_grid ? -3 : 0.5F;
        for (int i = 0; i < 16; i++) {
            ck_assert(moves(player, "field", 9.5F + (float)i / 8, 0, z) == (i <= 6));
        }
        for (int i = 0; i < 8; i++) {
            ck_assert(moves(player, "field", 9.5F - (float)i / 8, 0, z) == (i <= 4));
        }
    }
    daemon_stop(&daemon);
}
END_TEST

static void blink(struct peer *game, float distance)
{
    ORDER(game, Blink, blink, BLINK, .character = 7, .distance = distance);
    peer_await_acks(game);
}

START_TEST(a_blink_passes_only_a_wall_that_it_spans)
{
    struct test_daemon daemon = daemon_start(keep_config(""));
    struct peer *game = peer_open(&daemon, NULL, "game");
    SET_WALL(game, "field", .id = "thick", BLOCK(10, 0, 6, 400));
    peer_await_acks(game);
    struct peer *player = start_at(&daemon, "field", 8, 5);
    blink(game, 4);
    ck_assert(!moves(player, "field", 18, 0, 5));
    ck_assert(!moves(player, "field", 11.5F, 0, 5));
    /* With a step before it and another after. */
    blink(game, 6.5F);
    ck_assert(moves(player, "field", 18, 0, 5));
    ck_assert(!moves(player, "field", 8, 0, 5));
    daemon_stop(&daemon);
}
END_TEST

START_TEST(floors_are_changed_only_where_both_are_open)
{
    test_write("low.map", "type octile\nheight 1\nwidth 12\nmap\n....@@@@@@..\n");
    test_write("high.map", "type octile\nheight 1\nwidth 12\nmap\n@@@.....@@..\n");
    struct test_daemon daemon =
        daemon_start("[scene mine]\nwalls = low.map, high.map\nfloor_heights = 1\ncell_size = 1\n");
    struct peer *player = start_at(&daemon, "mine", 1.5F, 0.5F);
    ck_assert(!moves(player, "mine", 1.5F, 1, 0.5F));
    /* The stairs are cell 3, in the middle of this move. */
    ck_assert(moves(player, "mine", 6.5F, 1, 0.5F));
    ck_assert(!moves(player, "mine", 6.5F, 0, 0.5F));
    ck_assert(!moves(player, "mine", 10.5F, 0, 0.5F));
    ck_assert(moves(player, "mine", 3.5F, 0, 0.5F));
    daemon_stop(&daemon);
}
END_TEST

START_TEST(listed_stairs_are_the_only_way_over_a_wall)
{
    test_write("low.map", "type octile\nheight 1\nwidth 12\nmap\n.......@....\n");
    struct test_daemon daemon =
        daemon_start("[scene mine]\nwalls = low.map, none\ncell_size = 1\n"
                     "floor_heights = 1\nstairs = 1 0.5\nstairs_radius = 1\n");
    struct peer *player = start_at(&daemon, "mine", 5.5F, 0.5F);
    ck_assert(!moves(player, "mine", 5.5F, 1, 0.5F));
    ck_assert(moves(player, "mine", 1.5F, 1, 0.5F));
    ck_assert(moves(player, "mine", 9.5F, 1, 0.5F));
    ck_assert(!moves(player, "mine", 9.5F, 0, 0.5F));
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_player_that_is_walled_in_may_stand_and_step_out)
{
    struct test_daemon daemon = daemon_start(keep_config(""));
    struct peer *game = peer_open(&daemon, NULL, "game");
    struct peer *player = start_at(&daemon, "field", 10.5F, 5.5F);
    SET_WALL(game, "field", .id = "ice", BLOCK(10, 5, 1, 1));
    peer_await_acks(game);
    ck_assert(moves(player, "field", 10.5F, 0, 5.5F));
    ck_assert(moves(player, "field", 11.5F, 0, 5.5F));
    ck_assert(!moves(player, "field", 10.5F, 0, 5.5F));
    daemon_stop(&daemon);
}
END_TEST

TEST_MAIN(listed_stairs_are_the_only_way_over_a_wall,
          a_player_that_is_walled_in_may_stand_and_step_out,
          a_player_goes_round_corners_and_through_open_doors_only,
          no_wall_is_crept_through_or_passed_off_the_grid, a_blink_passes_only_a_wall_that_it_spans,
          floors_are_changed_only_where_both_are_open)
