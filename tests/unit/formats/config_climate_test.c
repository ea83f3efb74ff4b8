/* A scene's air and layers, and the lights, fog, emitters and triggers that are put in it. */
#include "formats/config.h"
#include "rules/climate.h"
#include "rules/trail.h"
#include "support/test.h"

/* What follows each starts on line 5. */
#define SCENE "[scene a]\nwidth = 40\ndepth = 40\ncell_size = 1\n"
#define LAYERS "layers = heat, water, smoke\n"
#define FLOORS "floor_heights = -2, 6\n"
#define FIRE "[emitter fire]\nat = 1 1, 2 2\ngives = heat 1\n"

static struct fog_error error;
static struct config config;

static enum fog_status load(const char *text)
{
    config_free(&config);
    return config_load(&config, test_write("world.ini", text), &error);
}

static struct climate *climate(void)
{
    return config.scenes.items[0].rules.climate;
}

static const struct fixture *find(enum fixture_kind kind, const char *id)
{
    const struct fixture *fixture = climate_find(climate(), kind, id);
    ck_assert_msg(fixture != NULL, "there is no %s", id);
    return fixture;
}

START_TEST(a_scene_with_plain_air_has_no_climate)
{
    ASSERT_OK(load(SCENE "ambient_light = 1\nfog_start = off\nfog_end = none\nlayers = none\n"));
    ck_assert_ptr_null(climate());
    ck_assert(!config.scenes.items[0].rules.steps_by_command);
    ASSERT_OK(load(SCENE "weather_clock = Commands\nlayers = gas\n"));
    ck_assert_str_eq(climate()->layers.names[0], "gas");
    ck_assert(config.scenes.items[0].rules.steps_by_command);
    config_free(&config);
    ASSERT_OK(config_load(&config, NULL, &error));
    ck_assert_ptr_null(climate());
}
END_TEST

START_TEST(every_setting_is_a_key_that_changes_only_itself_on_its_floor)
{
    ASSERT_OK(load(SCENE LAYERS));
    const struct layer_names layers = climate()->layers;
    struct air_setting setting;
    for (size_t i = 0; air_setting_at(&layers, i, &setting); i++) {
        const bool is_start = strcmp(setting.name, "fog_start") == 0;
        const char *text = setting.unit == AIR_COLOUR   ? "#000001, #000000, #000001 # blue"
                           : setting.unit == AIR_SWITCH ? "yes, no, on"
                                                        : "1, 0, 1";
        ASSERT_OK(load(test_format(SCENE "%s = %s\n" FLOORS LAYERS "%s", setting.name, text,
                                   is_start ? "fog_end = 9\n" : "")));
        for (uint32_t floor = 0; floor < 3; floor++) {
            struct air expected = air_default(&layers);
            expected.fog_end = is_start ? 9 : 0;
            *air_field(&expected, &setting) = floor == 1 ? 0 : 1;
            ck_assert_mem_eq(&climate()->airs[floor], &expected, sizeof expected);
        }
    }
}
END_TEST

START_TEST(one_value_serves_every_floor)
{
    ASSERT_OK(load(SCENE FLOORS "Fog_Color = #102030 ; dusk\nfog_start = 5\n"
                                "fog_end = off, 50 m, 1 km\n"));
    ck_assert_float_eq(climate()->airs[2].fog_colour, 0x102030);
    ck_assert_float_eq(climate()->airs[0].fog_start, 0);
    ck_assert_float_eq(climate()->airs[1].fog_start, 5);
    ck_assert_float_eq(climate()->airs[2].fog_end, 1000);
}
END_TEST

START_TEST(furniture_burns_from_one_short_section)
{
    ASSERT_OK(load("[trigger alarm]\nat = 5 5\nwhen = smoke above 0.2\nonce = yes\n"
                   "starts = furniture/2\nstops = furniture\n"
                   "[emitter furniture]\nat = 12 8, 14 8, 20 3\nradius = 1\n"
                   "gives = heat 0.8, smoke 0.5\nstarts_when = heat above 0.3\n"
                   "stops_when = water above 0.2\nruns_for = 60 s\n" SCENE LAYERS));
    ck_assert_uint_eq(climate()->fixtures.count, 10);
    const struct emitter expected = {
        {{layer_key("heat"), 0.8F}, {layer_key("smoke"), 0.5F}}, 1, 60000, .waits = 1};
    ck_assert_mem_eq(&find(FIXTURE_EMITTER, "furniture/3")->terms, &expected, sizeof expected);

    const struct fixture *starts = find(FIXTURE_TRIGGER, "furniture/3.starts");
    const struct trigger lights = {layer_key("heat"), 0.3F, .starts = "furniture/3"};
    ck_assert(starts->x == 20 && starts->z == 3);
    ck_assert_mem_eq(&starts->terms, &lights, sizeof lights);
    const struct trigger douses = {layer_key("water"), 0.2F, .stops = "furniture/1"};
    ck_assert_mem_eq(&find(FIXTURE_TRIGGER, "furniture/1.stops")->terms, &douses, sizeof douses);
    const struct trigger alarm = {layer_key("smoke"), 0.2F, 0, 1, "furniture/2", "furniture"};
    ck_assert_mem_eq(&find(FIXTURE_TRIGGER, "alarm")->terms, &alarm, sizeof alarm);

    ASSERT_OK(load(SCENE LAYERS FIRE "stops_when = heat below 0.1\n"));
    ck_assert(!find(FIXTURE_EMITTER, "fire/1")->terms.emitter.waits);
    ck_assert(find(FIXTURE_TRIGGER, "fire/1.stops")->terms.trigger.is_below);
    ASSERT_OK(load(SCENE LAYERS FIRE "starts_when = heat above 0.1\nwaits = no\n"));
    ck_assert(!find(FIXTURE_EMITTER, "fire/1")->terms.emitter.waits);
}
END_TEST

START_TEST(lights_and_fog_have_their_terms)
{
    ASSERT_OK(load(SCENE "[light x]\ncarrier = 9007199254740993\nrange = 9\ncolor = #ffa040\n"
                         "outer_angle = 60\ndirection = -90\nturns = yes\nlights_fog = no\n"
                         "[fog x]\nat = -5 3\nwidth = 8\ndepth = 2\ndensity = 0.5\ntop = 0\n"));
    static const struct light torch = {9007199254740993, {1, 0xffa040, 0, 1}, 9, -90, 60, 60,
                                       .turns = 1};
    ck_assert_mem_eq(&find(FIXTURE_LIGHT, "x")->terms, &torch, sizeof torch);
    static const struct fog_volume mist = {0, 8, 2, 0.5F, 0xffffff, -1e9F, 0};
    ck_assert_mem_eq(&find(FIXTURE_FOG_VOLUME, "x")->terms, &mist, sizeof mist);
}
END_TEST

START_TEST(a_place_is_on_the_floor_of_its_height_or_key)
{
    ASSERT_OK(load(SCENE FLOORS "[light a]\nat = 1 1, 1 -3 1, 1 6 1\nrange = 1\n"
                                "[light b]\nat = 1 1\nfloor = 0\nrange = 1\n"
                                "[light c]\nat = 1 1\nfloor = 2\nrange = 1\n"));
    static const uint32_t floors[] = {1, 0, 2, 0, 2};
    for (size_t i = 0; i < COUNT_OF(floors); i++) {
        const struct fixture *light = &climate()->fixtures.items[i];
        ck_assert_uint_eq(light->floor, floors[i]);
        ck_assert_uint_eq(trail_find_floor(&config.scenes.items[0].rules, light->y), floors[i]);
    }
}
END_TEST

START_TEST(each_scene_has_ids_of_its_own)
{
    ASSERT_OK(load(SCENE "[scene b c]\nwidth = 9\ndepth = 9\n[scene d]\nwidth = 9\ndepth = 9\n"
                         "[light x]\nscene = b c\nat = 1 1\nrange = 2\n"
                         "[light x]\nscene = a\nat = 1 1\nrange = 3\n"));
    ck_assert_float_eq(find(FIXTURE_LIGHT, "x")->terms.light.range, 3);
    const struct climate *other = config.scenes.items[1].rules.climate;
    ck_assert_float_eq(climate_find(other, FIXTURE_LIGHT, "x")->terms.light.range, 2);
    ck_assert_ptr_null(config.scenes.items[2].rules.climate);
}
END_TEST

START_TEST(a_maps_lamps_are_lights_unless_replaced_or_dropped)
{
    test_write("inn.dd2vtt",
               "{\"resolution\": {\"map_size\": {\"x\": 9, \"y\": 9}}, \"line_of_sight\": "
               "[[{\"x\": 1, \"y\": 1}, {\"x\": 1, \"y\": 3}]], \"lights\": ["
               "{\"position\": {\"x\": 2, \"y\": 3}, \"range\": 4, \"intensity\": 0.5,"
               " \"color\": \"ffffa040\", \"shadows\": false},"
               "{\"position\": {\"x\": 5, \"y\": 5}, \"range\": 999},"
               "{\"position\": {\"x\": -1, \"y\": 5}, \"range\": 4}]}");
    const char *inn = "[scene a]\nwalls = inn.dd2vtt\ncell_size = 2\n";
    ASSERT_OK(load(inn));
    const struct fixture *lamp = find(FIXTURE_LIGHT, "light-1");
    static const struct light expected = {0, {0.5F, 0xffa040, 1, 1}, 8, .ignores_walls = 1};
    ck_assert(lamp->x == 4 && lamp->z == 6);
    ck_assert_mem_eq(&lamp->terms, &expected, sizeof expected);
    ck_assert_float_eq(find(FIXTURE_LIGHT, "light-2")->terms.light.range, 512);
    ck_assert(!find(FIXTURE_LIGHT, "light-2")->terms.light.ignores_walls);
    ck_assert_uint_eq(config.warnings.count, 1);
    ASSERT_CONTAINS(config.warnings.items[0].message, "lights is left out; light-3: (-2, 10) is");

    ASSERT_OK(load(test_format("%s[light light-1]\nat = 1 1\nrange = 3\n", inn)));
    ck_assert_uint_eq(climate()->fixtures.count, 2);
    ck_assert_float_eq(find(FIXTURE_LIGHT, "light-1")->terms.light.range, 3);
    ASSERT_OK(load(test_format("%smap_lights = no\n", inn)));
    ck_assert_ptr_null(climate());
}
END_TEST

START_TEST(what_stands_deep_in_a_wall_is_warned_of)
{
    test_write("a.map", "type octile\nheight 1\nwidth 3\nmap\n..@\n");
    ASSERT_OK(load("[scene a]\nwalls = a.map\ncell_size = 1\n" LAYERS
                   "[emitter bed]\nat = 2.1 0.5, 2.5 0.5\ngives = heat 1\n"
                   "starts_when = heat above 0.3\n"));
    ck_assert_uint_eq(config.warnings.count, 1);
    ASSERT_CONTAINS(config.warnings.items[0].message,
                    "the emitter bed/2 (line 5), at x 2.5, z 0.5, is in a wall");
}
END_TEST

START_TEST(a_mistake_is_named_with_its_line)
{
    static const char *const cases[][2] = {
        {"fog_densty = 1", ":5: fog_densty is not a scene key; did you mean fog_density?"},
        {"music = on", "and more, which man fogd.ini lists"},
        {"smoke.rate = 1", ":5: smoke.rate: there is no layer \"smoke\"; the scene has none"},
        {"layer = smoke\nsmoke.rate = 1", ":5: layer is not a scene key; did you mean layers?"},
        {LAYERS "smok.rate = 1", ":6: smok.rate is not a scene key; did you mean smoke.rate?"},
        {"layers = a, b, A", ":5: layers: there is already a layer \"a\""},
        {"layers = a b c d e f g h i", ":5: layers: the limit is 8"},
        {"layers = poison gas, heat", ":5: layers: \"poison gas\" is no name for a layer"},
        {"fog_color = #fff\nfog_colour = #000", ":6: fog_colour is already set on line 5"},
        {"fog_colour = #c8d0dg", ":5: fog_colour: \"#c8d0dg\" is not a colour"},
        {"fog_colour = # later", ":5: fog_colour has no value"},
        {"fog_colour = 255, 160, 64", ":5: fog_colour: \"255\" is not a colour"},
        {"ambient_light = 0,5\nfloor_heights = 3", ":5: ambient_light: a comma in \"0,5\" could"},
        {FLOORS "ambient_light = 0, 1", ":6: ambient_light: it lists 2 values and the scene's"},
        {"ambient_light = -1", ":5: ambient_light: -1 is out of range"},
        {"fog_start = 10", ":5: fog_start: it does nothing without fog_end"},
        {"fog_end = 5\nfog_start = 10", ":6: fog_start: 10 m is past fog_end, which is 5 m"},
        {"weather_clock = turns", ":5: weather_clock: \"turns\" is not time or commands"},
        {"map_lights = no", ":5: map_lights does nothing without walls"},
        {"[light]", ":5: this heading must be [light NAME]"},
        {"[light x]\nscene = A", ":6: scene: there is no [scene A]; did you mean a?"},
        {"[light x]\n[scene b]\nwidth = 1\ndepth = 1", ":5: light x: there are several scenes"},
        {"[light x]\nat = 1 1", ":5: light x: range is missing"},
        {"[light x]\nat = 50 1\nrange = 1", ":5: light x: (50, 1) is outside scene"},
        {"[light x]\nat = 1 1\nrange = 300", ":5: light x: range is 300"},
        {"[light x]\nat = 1 1\ncarrier = 1", ":6: at: a carried light"},
        {"[light x]\nat = 1 1\ndirection = 9", ":7: direction: it does nothing without outer"},
        {"[light x]\nat = 1 1\nrange = 1\nfloor = 1", ":8: floor: scene a has no floor 1"},
        {FLOORS "[light x]\nat = 1 9 1\nrange = 1\nfloor = 1", ":9: floor: the height 9 in at"},
        {"[fog x]\nat = 1 1\ndensity = 1", ":5: fog x: a fog volume needs either a radius"},
        {"[fog x]\nat = 1 1\ndensity = 1\ntop = 0\nbottom = 0", ":8: top: 0 m is not above"},
        {FIRE, ":7: gives: there is no layer \"heat\""},
        {LAYERS FIRE FIRE, ":9: emitter fire: scene a already has it, on line 6"},
        {LAYERS FIRE "[emitter fire/2]\nat = 1 1\ngives = heat 1", ":9: emitter fire/2: the scene"},
        {LAYERS FIRE "stops_when = rain above 1", ":9: stops_when: there is no layer \"rain\""},
        {LAYERS FIRE "[trigger t]\nat = 1 1\nwhen = heat above 1\nstops = fier",
         ":12: stops: there is no emitter \"fier\"; did you mean fire?"},
        {LAYERS FIRE "[trigger t]\nat = 1 1\nwhen = heat above 1\nstarts = fire/1, fire/2",
         "it takes one name"},
        {LAYERS "[emitter 123456789012345678901234567890123456789012345678901234567890]\n"
                "at = 1 1\ngives = heat 1\nstarts_when = heat above 1",
         ".starts\" is past the limit of 64 bytes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_msg(load(test_format(SCENE "%s\n", cases[i][0])) != FOG_OK, "%s", cases[i][0]);
        ASSERT_CONTAINS(error.message, cases[i][1]);
    }
}
END_TEST

TEST_MAIN(a_scene_with_plain_air_has_no_climate,
          every_setting_is_a_key_that_changes_only_itself_on_its_floor,
          one_value_serves_every_floor, furniture_burns_from_one_short_section,
          lights_and_fog_have_their_terms, a_place_is_on_the_floor_of_its_height_or_key,
          each_scene_has_ids_of_its_own, a_maps_lamps_are_lights_unless_replaced_or_dropped,
          what_stands_deep_in_a_wall_is_warned_of, a_mistake_is_named_with_its_line)
