/* Walls, doors and what they leave within reach. */
#include <glob.h>
#include <png.h>
#include <stdlib.h>

#include "base/random.h"
#include "formats/config.h"
#include "rules/xp.h"
#include "sight/layout.h"
#include "support/test.h"

/* A hall of 12 cells, a vault of 3 and, behind thick rock, a pocket of 1. */
#define KEEP                                                                                       \
    "@@@@@@@@@@@@@\n"                                                                              \
    "@....@.@@@@@@\n"                                                                              \
    "@....@.@@@@.@\n"                                                                              \
    "@....@.@@@@@@\n"                                                                              \
    "@@@@@@@@@@@@@\n"

#define WALLED "walls = old keep.map\n"

static struct fog_error error;
static struct config config;

static void write_map(const char *name, const char *rows)
{
    const size_t width = strcspn(rows, "\n");
    test_write(name, test_format("type octile\nheight %zu\nwidth %zu\nmap\n%s",
                                 strlen(rows) / (width + 1), width, rows));
}

static enum fog_status load_plain(const char *keys)
{
    config_free(&config);
    write_map("old keep.map", KEEP);
    return config_load(&config, test_write("world.ini", test_format("[scene a]\n%s", keys)),
                       &error);
}

/* A cell is a metre, and pays 1 XP. */
static enum fog_status load(const char *keys)
{
    return load_plain(test_format("cell_size = 1\naward_area = 1\naward_xp = 1\n%s", keys));
}

static enum fog_status load_doors(const char *list)
{
    test_write("doors.csv", list);
    return load(WALLED "doors = doors.csv\nreachable_from = 2 2\n");
}

static const struct scene_plan *plan(void)
{
    return &config.scenes.items[0];
}

static bool has(uint32_t floor, enum wall_kind kind, uint32_t x, uint32_t z)
{
    return walls_have(plan()->rules.layout->walls[floor], kind, (struct cell){x, z});
}

static uint64_t explorable(uint32_t floor)
{
    return plan()->rules.atlas->explorable_cells[floor];
}

static const char *warnings(void)
{
    const char *text = "";
    for (size_t i = 0; i < config.warnings.count; i++) {
        text = test_format("%s%s\n", text, config.warnings.items[i].message);
    }
    return text;
}

START_TEST(a_scene_has_exactly_its_maps_cells_whatever_their_size)
{
    struct random random = {1};
    for (int i = 0; i < 200; i++) {
        const uint32_t scale = 1 + random_below(&random, 9);
        ASSERT_OK(load_plain(test_format(WALLED "cell_size = %.3f\nwalls_scale = %u\n",
                                         random_between(&random, 0.1F, 9), scale)));
        ck_assert_uint_eq(plan()->geometry.cells_x, 13 * scale);
        ck_assert_uint_eq(plan()->geometry.cells_z, 5 * scale);
        ck_assert_uint_eq(explorable(0), 16 * scale * scale);
    }
}
END_TEST

START_TEST(the_first_row_lies_at_min_z_unless_flipped)
{
    write_map("b.map", "@.\n..\n..\n");
    ASSERT_OK(load("walls = b.map\nwidth = 2\n"));
    ck_assert(has(0, WALL_SOLID, 0, 0) && !has(0, WALL_SOLID, 0, 2));
    ASSERT_OK(load("walls = b.map\nwalls_flip = yes\n"));
    ck_assert(!has(0, WALL_SOLID, 0, 0) && has(0, WALL_SOLID, 0, 2));
}
END_TEST

START_TEST(each_floor_has_its_own_walls_and_points)
{
    ASSERT_OK(load("floor_heights = -1, 4\nwalls = \"old keep.map\", None, \"old keep.map\"\n"
                   "reachable_from = 6.5 5 2, 1 1\n"));
    ck_assert_ptr_null(plan()->rules.layout->walls[1]);
    ck_assert(explorable(0) == 16 && explorable(1) == 65 && explorable(2) == 3);
    ASSERT_CONTAINS(warnings(), "on floor 0 is sealed off from the largest open area");
    ASSERT_CONTAINS(warnings(), "12 cells (12 m2) at x 3.5, z 1.5 on floor 2 is sealed off from r");
}
END_TEST

START_TEST(open_ground_needs_no_layout_and_no_atlas)
{
    ASSERT_OK(load("width = 9\ndepth = 9\nwalls = none\nreachable_from = 1 1\n"));
    ck_assert(plan()->rules.layout == NULL && plan()->rules.atlas == NULL);
}
END_TEST

START_TEST(the_total_counts_reachable_ground_and_the_faces_of_its_walls)
{
    ASSERT_OK(load(WALLED));
    ck_assert_int_eq(xp_total_for_ground(plan()), 8 * 5 + 3 * 3);
    ASSERT_OK(load(WALLED "reachable_from = 2 2\n"));
    ck_assert_int_eq(xp_total_for_ground(plan()), 6 * 5);
    ASSERT_OK(load(WALLED "reveal = cell\n"));
    ck_assert_int_eq(xp_total_for_ground(plan()), 16);
    ASSERT_OK(load(WALLED "walls_scale = 16\nreachable_from = 20 20\n"));
    ck_assert_int_eq(xp_total_for_ground(plan()), 66 * 50);
}
END_TEST

START_TEST(points_are_read_however_they_are_typed)
{
    static const char *const lists[] = {
        "2 2, 11.5 2.5",    "(2, 2) (11.5, 2.5)", "(2,2),(11.5,0,2.5)",  "2, 2; 11.5, 2.5",
        "2 0 2; 11.5 2.5,", "[2 2], [11.5 2.5]",  "2 m 2 m, 11.5m 2.5m",
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        ASSERT_OK(load(test_format(WALLED "reachable_from = %s\n", lists[i])));
        ck_assert_msg(explorable(0) == 13, "%s", lists[i]);
    }
    ASSERT_OK(load(WALLED "reachable_from = 6.5, 2\n"));
    ck_assert_uint_eq(explorable(0), 3);
}
END_TEST

START_TEST(a_mask_narrows_each_floors_ground)
{
    uint8_t pixels[5][13] = {0};
    memset(pixels[2], 255, sizeof pixels[2]);
    png_image image = {.version = PNG_IMAGE_VERSION, .width = 13, .height = 5};
    ck_assert(png_image_write_to_file(&image, test_path("m.png"), 0, pixels, 0, NULL));
    ASSERT_OK(load("floor_heights = 5, 6, 7, 8\nexplorable = m.png\nreachable_from = 2 2\n"
                   "walls = old keep.map, none, none, old keep.map, none\n"));
    const uint64_t expected[] = {4, 13, 13, 6, 13};
    ck_assert_mem_eq(plan()->rules.atlas->explorable_cells, expected, sizeof expected);
}
END_TEST

START_TEST(what_is_sealed_off_is_named)
{
    test_write("l.csv", "id,x,z,width,depth\ntorch,5.5,2.5\ncorner,0.5,0.5\ngold,6.5,2.5\n"
                        "ore,9,2\nhall,4,1,3,1\nvault,5,1,2,3\nspot,2.1,2.1,0.2,0.2\n");
    ASSERT_OK(load(WALLED "landmarks = l.csv\n"));
    ck_assert_str_eq(
        warnings(),
        "scene a: an area of 3 cells (3 m2) at x 6.5, z 1.5 is sealed off from the largest open "
        "area; set reachable_from to say where characters start\n"
        "scene a: an area of 1 cell (1 m2) at x 11.5, z 2.5 is sealed off from the largest open "
        "area\n"
        "scene a: the landmark gold, at x 6.5, z 2.5, cannot be seen from the largest open area\n"
        "scene a: the landmark ore, at x 9, z 2, cannot be seen from the largest open area\n"
        "scene a: the region vault, at x 6, z 2.5, cannot be entered from the largest open area\n");

    test_write("l.csv", "id,x,z,width,depth,milestones\nvault,5,1,2,3,100:5\n");
    ASSERT_OK(load(WALLED "landmarks = l.csv\n"));
    ASSERT_CONTAINS(warnings(), "nor its milestones earned");
    ASSERT_FAILS(load(WALLED "landmarks = l.csv\nreachable_from = 2 2\n"), FOG_INVALID,
                 "vault: the region has milestones but no explorable cell, as all of it is");
}
END_TEST

START_TEST(warnings_are_bounded)
{
    write_map("b.map", "..@.@.@.@.@.@.@.@.\n");
    ASSERT_OK(load("walls = b.map\n"));
    ck_assert_uint_eq(config.warnings.count, 6);
    ASSERT_CONTAINS(warnings(), "3 more areas are sealed off, with 3 cells");

    for (int i = 6; i < LIMIT_CONFIG_WARNINGS + 9; i++) {
        config_warn(&config, plan(), "%d", i);
    }
    ck_assert_uint_eq(config.warnings.count, LIMIT_CONFIG_WARNINGS);
    ck_assert_str_eq(config.warnings.items[LIMIT_CONFIG_WARNINGS - 1].message,
                     "10 more warnings are not shown");
}
END_TEST

START_TEST(a_door_cuts_itself_out_of_the_wall_and_counts_as_open)
{
    ASSERT_OK(load_doors("id,x,z,width,depth\nvault,5,2,1,1\n"));
    ck_assert(has(0, WALL_SOLID, 5, 2) && explorable(0) == 16);
    ASSERT_OK(load_doors("id,x,z,width,depth,open\nvault,5,2,1,1,yes\n"));
    ck_assert(!has(0, WALL_SOLID, 5, 2) && explorable(0) == 16);
    ASSERT_OK(load_doors("id,x,z,to_x,to_z\nvault,5,2,5,3\n"));
    ck_assert(has(0, WALL_LOW_X, 5, 2) && !has(0, WALL_SOLID, 5, 2) && explorable(0) == 16);
    ASSERT_OK(load_doors("id,x,z,to_x,to_z,width,depth\nbars,5,2,5,3\nslab,5,2,,,1,1\n"));
    ck_assert(has(0, WALL_LOW_X, 5, 2) && has(0, WALL_SOLID, 5, 2));
}
END_TEST

START_TEST(every_form_of_list_gives_the_same_doors_on_a_scene_with_no_walls)
{
    static const char *const lists[] = {
        "id,x,z,width,depth,to_x,to_z,floor,open\ngate,1.125,4,2,1,,,1,\nbars,8,0,,,8,2.5,,yes\n",
        ("Doors\r\n\r\nID;Note;X (m);Y;Z;Width;Depth;To X;To Z;Open\r\n;to do\r\n"
         "gate;;1,125;7;4;2;1;0;0;FALSE\r\nbars;;8;0;0;0;0;8;2,5;TRUE\r\n"),
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        test_write("doors.csv", lists[i]);
        ASSERT_OK(load("width = 20\ndepth = 20\nfloor_heights = 5\ndoors = doors.csv\n"));
        const struct door *gate = layout_find_door(plan()->rules.layout, "gate", &error);
        const struct door *bars = layout_find_door(plan()->rules.layout, "bars", &error);
        ck_assert(gate->floor == 1 && gate->x == 2.125F && gate->pieces.count == 2);
        ck_assert(has(1, WALL_SOLID, 1, 4) && has(1, WALL_SOLID, 2, 4));
        ck_assert(bars->floor == 0 && bars->starts_open && bars->z == 1.25F);
    }
}
END_TEST

START_TEST(a_bad_door_is_named_with_its_cause)
{
    static const char *const cases[][2] = {
        {"id,x,z\na,1,1\n", "doors.csv:2: a: a door needs either a width and a depth"},
        {"id,x,z,width,depth,to_x,to_z\na,1,1,1,1,2,2\n", "needs either"},
        {"id,x,z,width,depth\na,1,,1,1\n", "a value for x and for z"},
        {"id,x,z,width,depth\n,1,1,1,1\n", "has no id"},
        {"id,x,z,width,depth\na,one,1,1,1\n", "x is \"one\", not a number"},
        {"id;x;z;width;depth\na;1.234;1;1;1\n", "decimals or thousands"},
        {"id,x,z,width,depth,floor\na,1,1,1,1,1\n", "has no floor 1"},
        {"id,x,z,width,depth,open\na,1,1,1,1,ajar\n", "open is \"ajar\""},
        {"id,x,z,width,depth\na,1,1,2,1\nb,2,1,2,1\n", "doors.csv:3: b: it overlaps the door a"},
        {"id,x,z,width,depth\na,1,1,1,1\na,2,1,1,1\n", "doors.csv:3: a: "},
        {"id,x,z,width,depth\na,90,1,1,1\n", "doors.csv:2: a: "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_int_ne(load_doors(cases[i][0]), FOG_OK);
        ASSERT_CONTAINS(error.message, cases[i][1]);
    }
}
END_TEST

START_TEST(a_bad_key_is_named_with_its_cause)
{
    static const char *const cases[][2] = {
        {WALLED "width = 20\ndepth = 5\n", "13 x 5 cells, but the scene is 20 x 5 (20 x 5 m"},
        {"floor_heights = 1\nwalls = old keep.map, rock.map\n", "a map of the same size"},
        {WALLED "floor_heights = 1\n",
         "world.ini:5: walls lists 1 and the scene's floors number 2"},
        {"walls = a.map,, b.map\n", "the list has a gap"},
        {"walls = gone.map\n", "gone.map"},
        {"walls = rock.map\n", "every cell of floor 0 is a wall"},
        {"walls = none\n", "needs a width"},
        {"wall = a.map\n", "did you mean walls?"},
        {"walls_flip = yes\n", "walls_flip does nothing without walls"},
        {WALLED "walls_scale = 1.5\n", "not a whole number"},
        {WALLED "reachable_from = 9 2\n", "world.ini:6: reachable_from: x 9, z 2 is in a wall"},
        {WALLED "reachable_from = 2 -2\n", "is off the grid"},
        {WALLED "reachable_from = 2 2,5 2\n", "not a list of points"},
        {WALLED "reachable_from = 2,5, 2\n", "not a list of points"},
        {WALLED "reachable_from = 2, 2, 3, 3\n", "not a list of points"},
        {WALLED "terrain = h.png\n", "terrain needs terrain_heights"},
        {WALLED "terrain = h.png\nterrain_heights = 9, 0\n", "must be below"},
    };
    write_map("rock.map", "@@\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_int_ne(load(cases[i][0]), FOG_OK);
        ASSERT_CONTAINS(error.message, cases[i][1]);
    }
}
END_TEST

START_TEST(a_scene_takes_its_size_from_the_corners_of_a_height_map)
{
    char levels[33 * 33 * 2 + 1] = {0};
    test_write("h.r16", memset(levels, 0xff, sizeof levels - 1));
    ASSERT_OK(load("floor_heights = 0\nterrain = none, h.r16\nterrain_heights = -5, 20\n"));
    const struct layout *layout = plan()->rules.layout;
    ck_assert(plan()->geometry.cells_x == 32 && layout->terrains[0] == NULL);
    ck_assert_float_eq_tol(terrain_height(layout->terrains[1], (struct cell){31, 31}), 20, 1e-3F);
    ck_assert(layout->eye_height == 1.7F && plan()->rules.atlas == NULL);
}
END_TEST

START_TEST(each_floor_may_be_a_layer_of_one_tiled_map)
{
    test_write("tower.tmj",
               "{\"width\": 2, \"height\": 1, \"tilewidth\": 8, \"tileheight\": 8, \"layers\": ["
               "{\"type\": \"tilelayer\", \"name\": \"low walls\", \"width\": 2, \"height\": 1, "
               "\"data\": [1, 0]}, {\"type\": \"tilelayer\", \"name\": \"high\", \"width\": 2, "
               "\"height\": 1, \"data\": [0, 1]}]}");
    ASSERT_OK(
        load("floor_heights = 1, 2\nwalls = tower.tmj\nwalls_layer = low walls, none, high\n"));
    ck_assert(has(0, WALL_SOLID, 0, 0) && has(2, WALL_SOLID, 1, 0) && !has(2, WALL_SOLID, 0, 0));
    ck_assert_ptr_null(plan()->rules.layout->walls[1]);
}
END_TEST

START_TEST(every_real_map_loads_with_one_key_and_on_two_floors)
{
    const char *folder = test_outside_data("maps");
    if (folder == NULL) {
        return;
    }
    glob_t found;
    ck_assert_int_eq(glob(test_format("%s/{movingai/*.map,*/*.tm[xj],*/*vtt}", folder), GLOB_BRACE,
                          NULL, &found),
                     0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char path[CONFIG_PATH_SIZE];
        ck_assert_ptr_nonnull(realpath(found.gl_pathv[i], path));
        ASSERT_OK(load_plain(test_format("walls = %s\n", path)));
        const size_t doors = plan()->rules.layout->doors.count;
        ASSERT_OK(load_plain(test_format("floor_heights = 3\nwalls = %s, %s\n", path, path)));
        ck_assert_uint_eq(plan()->rules.layout->doors.count, 2 * doors);
    }
    globfree(&found);
}
END_TEST

TEST_MAIN(each_floor_may_be_a_layer_of_one_tiled_map,
          every_real_map_loads_with_one_key_and_on_two_floors,
          a_scene_has_exactly_its_maps_cells_whatever_their_size,
          the_first_row_lies_at_min_z_unless_flipped, each_floor_has_its_own_walls_and_points,
          open_ground_needs_no_layout_and_no_atlas,
          the_total_counts_reachable_ground_and_the_faces_of_its_walls,
          points_are_read_however_they_are_typed, a_mask_narrows_each_floors_ground,
          what_is_sealed_off_is_named, warnings_are_bounded,
          a_door_cuts_itself_out_of_the_wall_and_counts_as_open,
          every_form_of_list_gives_the_same_doors_on_a_scene_with_no_walls,
          a_bad_door_is_named_with_its_cause, a_bad_key_is_named_with_its_cause,
          a_scene_takes_its_size_from_the_corners_of_a_height_map)
