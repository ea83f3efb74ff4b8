/* What walls, doors, floors and terrain do to maps, under every ordeal. */
#include "system/keep.h"
#include "system/watcher.h"

static int fog(struct stage *stage, int64_t character, int x, int z)
{
    return stage_fog(stage, character, "keep", (float)x + 0.5F, (float)z + 0.5F);
}

static void step(struct stage *stage, const char *scene, int64_t character, float x, float z)
{
    const struct peer_sample sample = {character, stage->time_ms += 1000, .x = x, .z = z};
    peer_report(&stage->pen, scene, 0, &sample, 1);
}

static void play_walls(struct stage *stage)
{
    step(stage, "keep", 1, 5.5F, 3.5F);
    /* In line with the passage, and so seeing down it but not round its corner. */
    step(stage, "keep", 2, 1.5F, 1.5F);
    step(stage, "keep", 3, 8.5F, 5.5F);
    step(stage, "keep", 3, 1.5F, 5.5F);
    /* Round two corners, so that the straight way is through rock and the vault. */
    step(stage, "keep", 4, 9.5F, 1.5F);
    step(stage, "keep", 4, 20.5F, 8.5F);
    stage_play(stage);

    struct buffer cells = walked_cells(stage->admin, 1, "keep");
    for (size_t i = 0; i < cells.size; i++) {
        const bool is_in_hall = i % KEEP_WIDTH <= 10 && i / KEEP_WIDTH <= 6;
        const bool is_by_passage = i % KEEP_WIDTH <= 1 && i / KEEP_WIDTH >= 6;
        ck_assert_msg(is_by_passage || cells.data[i] == (is_in_hall ? 0 : 255), "cell %zu", i);
    }
    buffer_free(&cells);
    ck_assert(fog(stage, 2, 1, 8) == 0 && fog(stage, 2, 4, 8) == 255);
    ck_assert(fog(stage, 3, 1, 8) == 0 && fog(stage, 3, 11, 5) == 255);
    ck_assert(fog(stage, 4, 14, 8) == 0 && fog(stage, 4, 14, 4) == 255);
    ck_assert_str_eq(stage_awards(stage, 1), "");
    ck_assert_str_eq(stage_landmarks(stage, WHOM(.character = 4), "keep"), "");
}

START_TEST(reveals_stop_at_walls_and_show_their_faces)
{
    stage_run(keep_config(""), play_walls);
}
END_TEST

static void play_door(struct stage *stage)
{
    send_join_group(&stage->pen, 1, 7);
    send_join_group(&stage->pen, 2, 7);
    stand(&stage->pen, "keep", 0, 1, 9, 3);
    stand(&stage->pen, "keep", 5, 3, 9, 3);
    stand(&stage->pen, "keep", 0, 4, 9, 3);
    peer_leave(&stage->pen, 4);
    stage_play(stage);
    ck_assert(fog(stage, 1, 10, 3) == 0 && fog(stage, 1, 14, 3) == 255);

    SET_DOOR(&stage->pen, "keep", .id = "vault", .open = true);
    stage_play(stage);
    ck_assert(fog(stage, 1, 14, 3) == 0 && fog(stage, 2, 14, 3) == 0);
    ck_assert(fog(stage, 3, 14, 3) == 255 && fog(stage, 4, 14, 3) == 255);
    ck_assert_str_eq(stage_awards(stage, 1), "landmark chest 50");
    ck_assert_str_eq(stage_awards(stage, 2), "");
    struct watcher watcher = WATCH(&stage->daemon, "keep", .character = 1);
    ck_assert(sees(&watcher, 14, 3));

    SET_DOOR(&stage->pen, "keep", .id = "vault");
    stage_play(stage);
    watcher = WATCH(&stage->daemon, "keep", .character = 1);
    ck_assert(sees(&watcher, 10, 3) && !sees(&watcher, 14, 3));
    ck_assert_int_eq(fog(stage, 1, 14, 3), 0);
}

START_TEST(a_door_reveals_to_those_who_stand_by_it_in_its_instance)
{
    stage_run(keep_config(""), play_door);
}
END_TEST

static void play_fixtures(struct stage *stage)
{
    send_join_group(&stage->pen, 9, 7);
    SET_WALL(&stage->pen, "keep", 5, "hole", BLOCK(10, 1, 1, 1), .breach = true);
    SET_WALL(&stage->pen, "keep", 5, "screen", LINE(16, 0, 16, 6));
    SET_DOOR(&stage->pen, "keep", 5, "vault", true);
    SET_WARD(&stage->pen, "keep", 5, "eye", 7, .x = 20.5F, .z = 8.5F, .radius = 10);
    stage_play(stage);
    stand(&stage->pen, "keep", 5, 1, 5, 1);
    stage_play(stage);
    ck_assert(fog(stage, 1, 15, 1) == 0 && fog(stage, 1, 16, 1) == 255);
    ck_assert(fog(stage, 9, 16, 8) == 0 && fog(stage, 9, 20, 5) == 255);
    struct watcher group = WATCH(&stage->daemon, "keep", 5, .group = 7);
    ck_assert(sees(&group, 16, 8) && !sees(&group, 20, 5));

    SET_WALL(&stage->pen, "keep", 5, .id = "screen");
    send_close_instance(&stage->pen, "keep", 5);
    stage_play(stage);
    stand(&stage->pen, "keep", 5, 2, 9, 2);
    stage_play(stage);
    ck_assert(fog(stage, 1, 16, 1) == 0 && stage_xp(stage, 9) == 0);
    struct watcher watcher = WATCH(&stage->daemon, "keep", .character = 2);
    ck_assert(sees(&watcher, 10, 2) && !sees(&watcher, 11, 1) && !sees(&watcher, 11, 4));
    ck_assert_str_eq(sightings(&watcher), "");
    ck_assert_uint_eq(WATCH(&stage->daemon, "keep", 5, .group = 7).run_count, 0);
}

START_TEST(walls_and_wards_last_until_their_instance_closes)
{
    stage_run(keep_config(""), play_fixtures);
}
END_TEST

START_TEST(subscribers_are_sent_what_a_door_reveals)
{
    struct stage stage = stage_open(keep_config(""), ONLINE);
    stand(&stage.pen, "keep", 0, 1, 9, 3);
    stage_play(&stage);
    struct peer *player = stage_player(&stage, 1, "keep");
    ck_assert_str_eq(next_news(player).landmarks, "");
    SET_DOOR(&stage.pen, "keep", .id = "vault", .open = true);
    stage_play(&stage);
    const struct news news = next_news(player);
    ck_assert(news.head.is_update && news.head.xp == 50);
    ck_assert_str_eq(news.landmarks, "chest* ");
    stage_close(&stage);
}
END_TEST

START_TEST(a_kill_while_a_crowd_looks_past_a_fallen_wall_leaves_nobody_out)
{
    enum {
        CROWD = 60
    };
    struct stage stage = stage_open(
        "[scene yard]\nwidth = 520\ndepth = 520\ncell_size = 1\nsight_radius = 250\n", ONLINE);
    SET_WALL(&stage.pen, "yard", .id = "gate", BLOCK(262, 5, 1, 510));
    for (int64_t id = 1; id <= CROWD; id++) {
        stand(&stage.pen, "yard", 0, id, 260, 260);
    }
    stage_play(&stage);
    struct peer *ledger = peer_open(&stage.daemon, NULL, NULL);
    peer_follow(ledger, "now");
    PEER_EXPECT(ledger, AWARDS);
    SET_WALL(stage.source, "yard", .id = "gate");
    PEER_EXPECT(ledger, AWARDS);
    stage_restart(&stage);

    stage.source->next_number = stage.pen.next_number;
    SET_WALL(stage.source, "yard", .id = "gate");
    peer_await_acks(stage.source);
    for (int64_t id = 2; id <= CROWD; id++) {
        ck_assert_int_eq(stage_xp(&stage, id), stage_xp(&stage, 1));
    }
    stage_close(&stage);
}
END_TEST

static void assert_same_cells(struct buffer a, struct buffer b)
{
    ck_assert(a.size == b.size && memchr(a.data, 0, a.size) != NULL);
    ck_assert(memcmp(a.data, b.data, a.size) == 0);
    buffer_free(&a);
    buffer_free(&b);
}

START_TEST(walls_out_of_range_change_no_byte)
{
    struct stage stage = stage_open(keep_config(""), ONLINE);
    /* The second is within the bounds of the strokes, but not within their radius. */
    SET_WALL(&stage.pen, "field", 1, "far", BLOCK(300, 300, 5, 5));
    SET_WALL(&stage.pen, "field", 1, "near", BLOCK(31, 31, 2, 2));
    for (uint64_t instance = 0; instance < 2; instance++) {
        const int64_t id = (int64_t)instance + 1;
        const struct peer_sample way[] = {{id, 1000, .x = 50.9F, .z = 50.1F},
                                          {id, 3000, .x = 120.1F, .z = 99.9F},
                                          {id, 4000, .x = 130, .z = 99}};
        peer_report(&stage.pen, "field", instance, way, COUNT_OF(way));
    }
    stage_play(&stage);
    assert_same_cells(walked_cells(stage.admin, 1, "field"), walked_cells(stage.admin, 2, "field"));
    stage_close(&stage);
}
END_TEST

START_TEST(a_changed_wall_file_changes_the_view_and_not_the_past)
{
    struct stage stage = stage_open(keep_config(""), ONLINE);
    step(&stage, "keep", 1, 1.5F, 5.5F);
    step(&stage, "keep", 1, 9.5F, 1.5F);
    stage_play(&stage);
    const struct buffer before = walked_cells(stage.admin, 1, "keep");
    keep_pull_down_wall();
    stage_restart(&stage);
    assert_same_cells(before, walked_cells(stage.admin, 1, "keep"));
    struct watcher watcher = WATCH(&stage.daemon, "keep", .character = 1);
    ck_assert(sees(&watcher, 14, 1));

    SET_WALL(&stage.pen, "keep", .id = "crate", BLOCK(5, 1, 1, 1));
    stage_play(&stage);
    test_write("keep.map", KEEP_MAP);
    peer_call(stage.admin, "reload", NULL);
    AWAIT_VIEW(&watcher, !sees(&watcher, 14, 1));
    ck_assert(sees(&watcher, 5, 1) && !sees(&watcher, 4, 1));
    stage_close(&stage);
}
END_TEST

static int fog_on(struct stage *stage, int64_t character, int floor)
{
    const char *where =
        test_format("\"scene\": \"mine\", \"x\": 14, \"z\": 3, \"floor\": %d", floor);
    return (int)member_integer(stage_ask(stage, "at", character, where), "fog");
}

static void play_floors(struct stage *stage)
{
    send_join_group(&stage->pen, 1, 7);
    send_join_group(&stage->pen, 2, 7);
    peer_report(&stage->pen, "mine", 0, &(struct peer_sample){1, 1, 12, 3, .y = -9}, 1);
    peer_report(&stage->pen, "mine", 0, &(struct peer_sample){3, 1, 5, 3, .y = 0}, 1);
    stage_play(stage);
    for (int64_t member = 1; member <= 2; member++) {
        ck_assert(fog_on(stage, member, 0) == 0 && fog_on(stage, member, 1) == 255);
    }
    ck_assert(fog_on(stage, 3, 0) == 255 && fog_on(stage, 3, 1) == 0);
    struct watcher all = WATCH(&stage->daemon, "mine");
    ck_assert_str_eq(sightings(&all), "g7>1");
    ck_assert_uint_eq(WATCH(&stage->daemon, "mine", .floor = 1, .group = 7).run_count, 0);
}

START_TEST(a_cave_reveals_nothing_of_the_surface)
{
    stage_run(keep_config("[scene mine]\nfloor_heights = -1\nwalls = keep.map, none\n"
                          "cell_size = 1\n"),
              play_floors);
}
END_TEST

START_TEST(a_ridge_hides_a_valley_from_all_but_those_a_source_lifts)
{
    enum {
        SIDE = 30
    };
    char levels[SIDE * SIDE * 2 + 1] = "";
    for (size_t i = 0; i < sizeof levels - 1; i++) {
        levels[i] = i / 2 % SIDE == 5 ? 0x7f : 1;
    }
    test_write("hills.r16", levels);
    struct stage stage = stage_open("[scene hills]\nterrain = hills.r16\nterrain_heights = 0, 20\n"
                                    "cell_size = 1\nsight_radius = 25\n",
                                    ONLINE);
    peer_step(stage.source, "hills", (struct peer_sample){1, 1, .x = 1, .z = 1});
    peer_step(stage.source, "hills", (struct peer_sample){2, 1, 1, 1, .y = 100});
    peer_step(stage_reporting_player(&stage, 3, "hills"), "hills",
              (struct peer_sample){3, 1, 1, 1, .y = 100});
    for (int64_t id = 1; id <= 3; id++) {
        ck_assert_int_eq(stage_fog(&stage, id, "hills", 5.5F, 1), 0);
        ck_assert_int_eq(stage_fog(&stage, id, "hills", 12, 1), id == 2 ? 0 : 255);
    }
    stage_restart(&stage);
    for (int64_t id = 1; id <= 3; id++) {
        const struct watcher watcher = WATCH(&stage.daemon, "hills", .character = id);
        ck_assert(sees(&watcher, 5, 1) && sees(&watcher, 12, 1) == (id == 2));
    }
    stage_close(&stage);
}
END_TEST

TEST_MAIN(a_kill_while_a_crowd_looks_past_a_fallen_wall_leaves_nobody_out,
          reveals_stop_at_walls_and_show_their_faces,
          a_door_reveals_to_those_who_stand_by_it_in_its_instance,
          walls_and_wards_last_until_their_instance_closes,
          subscribers_are_sent_what_a_door_reveals, walls_out_of_range_change_no_byte,
          a_changed_wall_file_changes_the_view_and_not_the_past,
          a_cave_reveals_nothing_of_the_surface,
          a_ridge_hides_a_valley_from_all_but_those_a_source_lifts)
