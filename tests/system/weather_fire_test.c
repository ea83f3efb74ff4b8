/* A fire in one room, all from the config, and what watches are told of it. */
#include "system/sky.h"

/* The room's cells lie along one row, and the corridor's is on that row too, past the door. */
struct house {
    const char *scene;
    const char *door;
    int z;
    int fire_x;
    int witness_x;
    int corridor_x;
};

static const char *fire_config(const struct house *house)
{
    const char *fire =
        test_format("scene = %s\nat = %d.5 %d.5\n", house->scene, house->fire_x, house->z);
    return test_format(
        BY_COMMAND
        "layers = heat, water, smoke\n"
        "[emitter candle]\n%sgives = heat 4\nruns_for = 2 s\n"
        "[emitter sofa]\n%sradius = 2\ngives = heat 0.8, smoke 2\n"
        "starts_when = heat above 0.3\nstops_when = water above 0.2\n"
        "[emitter sprinkler]\n%sradius = 2\ngives = water 2\nwaits = yes\nruns_for = 3 s\n"
        "[trigger alarm]\nscene = %s\nat = %d.5 %d.5\nwhen = smoke above 0.15\nstarts = "
        "sprinkler\n",
        fire, fire, fire, house->scene, house->corridor_x, house->z);
}

static void play_fire(const char *config, const struct house *house)
{
    struct stage stage = stage_open(test_format("%s%s", config, fire_config(house)), ONLINE);
    struct peer *game = stage.source;
    char *scene = (char *)house->scene;
    stand(game, scene, 0, 1, house->fire_x, house->z);
    stand(game, scene, 0, 2, house->witness_x, house->z);
    stand(game, scene, 0, 3, house->corridor_x, house->z);
    peer_await_acks(game);
    struct watcher all = WATCH(&stage.daemon, scene);
    ck_assert_str_eq(sightings(&all), "1>2 2>1");

    take_steps(game, scene, 0, 400);
    AWAIT_TOLD(&all, "sofa.starts", "1 holds");
    AWAIT_TOLD(&all, "1", "heat smoke");
    AWAIT_VIEW(&all, strstr(told(&all, "2"), "smoke"));
    AWAIT_SIGHTINGS(&all, "");
    struct watcher outside = WATCH(&stage.daemon, scene, .character = 3, .with_effects = true);
    ck_assert(outside.run_count > 0 && outside.layer_count == 0);
    ck_assert(!told(&all, "3")[0] && !told(&all, "alarm")[0]);

    SET_DOOR(game, scene, .id = (char *)house->door, .open = true);
    take_steps(game, scene, 0, 100);
    AWAIT_TOLD(&all, "alarm", "1 holds");
    AWAIT_VIEW(&all, strstr(told(&all, "3"), "smoke"));
    AWAIT_VIEW(&outside, strstr(told(&outside, "3"), "smoke"));
    AWAIT_VIEW(&outside,
               value_at(&outside, "smoke", (uint32_t)house->corridor_x, (uint32_t)house->z) > 25);
    AWAIT_VIEW(&all, told(&all, "sofa.stops")[0] == '1');

    set_air(game, scene, "smoke.decay", 0.5F);
    take_steps(game, scene, 0, 400);
    AWAIT_TOLD(&all, "alarm", "1");
    AWAIT_TOLD(&all, "sofa.starts", "1");
    AWAIT_VIEW(&all, !strstr(told(&all, "3"), "smoke"));
    AWAIT_VIEW(&all, !strstr(told(&all, "1"), "smoke") && all.pair_count == 6);
    stage_close(&stage);
}

START_TEST(a_fire_fills_its_room_and_is_put_out_once_the_door_opens)
{
    play_fire(keep_config(""), &(struct house){"keep", "vault", 3, 13, 17, 9});
}
END_TEST

START_TEST(the_same_fire_in_a_real_map)
{
    const char *path = test_outside_data("maps/uvtt-mbround18/the-litch-and-his-tomb.dd2vtt");
    if (path != NULL) {
        char *full = realpath(path, NULL);
        const char *config =
            test_format("[scene tomb]\nwalls = %s\ncell_size = 1\nsight_radius = 20\n", full);
        free(full);
        play_fire(config, &(struct house){"tomb", "door-1", 11, 24, 21, 26});
    }
}
END_TEST

START_TEST(a_player_gets_only_the_values_that_it_sees_in_its_own_instance)
{
    struct stage stage = stage_open(keep_config(BY_COMMAND "layers = water\n"), ONLINE);
    stand(stage.source, "keep", 1, 7, 5, 3);
    FILL(stage.source, "keep", 1, .layer = "water", .value = 1, .room = true, .x = 15, .z = 3);
    FILL(stage.source, "keep", 2, .layer = "water", .value = 0.2F);
    SET_WEATHER(stage.source, "keep", 2, SETTING("fog_density", 1));
    peer_await_acks(stage.source);
    struct peer *player =
        peer_open(&stage.daemon, peer_token(&stage.daemon, "player", "\"character\": 7"), NULL);
    struct watcher own =
        watcher_open(player, (Fog__Watch){.scene = "keep", .character = 7, .with_effects = true});
    ck_assert(sees(&own, 9, 3) && own.layer_count == 0);

    SET_DOOR(stage.source, "keep", 1, "vault", true);
    AWAIT_VIEW(&own, value_at(&own, "water", 15, 3) == 255);
    ck_assert(value_at(&own, "water", 9, 3) == 0 && value_at(&own, "water", 11, 1) == -1);

    stand(stage.source, "keep", 2, 7, 5, 3);
    AWAIT_TOLD(&own, "7", "water");
    ck_assert(value_at(&own, "water", 7, 3) == 51 && value_at(&own, "water", 9, 3) == -1);
    stage_close(&stage);
}
END_TEST

START_TEST(a_huge_view_of_effects_spans_frames)
{
    struct stage stage =
        stage_open("[scene sea]\nwidth = 520\ndepth = 520\ncell_size = 1\n"
                   "sight_radius = 256\nlayers = a, b, c, d, e, f, g, h\n" BY_COMMAND,
                   ONLINE);
    for (int i = 0; i < 8; i++) {
        FILL(stage.source, "sea", .layer = test_format("%c", 'a' + i),
             .value = (float)(i + 1) / 255);
    }
    stand(stage.source, "sea", 0, 7, 260, 260);
    peer_await_acks(stage.source);
    struct peer *player =
        peer_open(&stage.daemon, peer_token(&stage.daemon, "player", "\"character\": 7"), NULL);
    PEER_SEND(player, Watch, watch, WATCH, .id = 1, .scene = "sea", .character = 7,
              .with_effects = true);
    size_t cells = 0;
    size_t right = 0;
    for (bool has_more = true; has_more;) {
        const Fog__View *view = PEER_EXPECT(player, VIEW)->view;
        for (size_t i = 1; view->visible != NULL && i < view->visible->n_runs; i += 2) {
            cells += view->visible->runs[i];
        }
        for (size_t i = 0; view->effects != NULL && i < view->effects->n_layers; i++) {
            const Fog__LayerValues *layer = view->effects->layers[i];
            for (size_t at = 0; at < layer->values.len; at++) {
                right += layer->values.data[at] == layer->layer[0] - 'a' + 1;
            }
        }
        has_more = view->more;
    }
    ck_assert_uint_gt(cells, 200000);
    ck_assert_uint_eq(right, 8 * cells);
    stage_close(&stage);
}
END_TEST

TEST_MAIN(a_fire_fills_its_room_and_is_put_out_once_the_door_opens, the_same_fire_in_a_real_map,
          a_player_gets_only_the_values_that_it_sees_in_its_own_instance,
          a_huge_view_of_effects_spans_frames)
