#include <math.h>

#include "base/random.h"
#include "unit/formats/wall_sketch.h"

/* Its map is the cells from (10, 20) of its level. */
static const char *uvtt(int side, const char *rest)
{
    return sketch_json(
        test_format("{'resolution':{'map_origin':{'x':10,'y':20},'map_size':{'x':%d,'y':%d}},%s}",
                    side, side, rest));
}

/* A plain flood fill, which spreads until nothing changes. Points are in map cells. */
static bool are_joined(const struct walls *walls, double scale, struct wall_point from,
                       struct wall_point to)
{
    const size_t width = walls->cells_x;
    bool *wet = calloc(width * walls->cells_z, sizeof *wet);
    wet[(size_t)(from.z * scale) * width + (size_t)(from.x * scale)] = true;
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (size_t at = 0; at < width * walls->cells_z; at++) {
            const struct cell cell = {(uint32_t)(at % width), (uint32_t)(at / width)};
            if (cell.x > 0 && wet[at] != wet[at - 1] && !walls_have(walls, WALL_LOW_X, cell)) {
                has_spread = wet[at] = wet[at - 1] = true;
            }
            if (cell.z > 0 && wet[at] != wet[at - width] && !walls_have(walls, WALL_LOW_Z, cell)) {
                has_spread = wet[at] = wet[at - width] = true;
            }
        }
    }
    const bool is_reached = wet[(size_t)(to.z * scale) * width + (size_t)(to.x * scale)];
    free(wet);
    return is_reached;
}

static void open_doors(struct layout *layout)
{
    for (size_t i = 0; i < layout->doors.count; i++) {
        const struct wall_pieces *pieces = &layout->doors.items[i].pieces;
        for (size_t k = 0; k < pieces->count; k++) {
            ck_assert_int_eq(walls_set(layout->walls[0], pieces->items[k], false), FOG_OK);
        }
    }
}

START_TEST(walls_doors_and_lights_are_measured_from_the_origin)
{
    const char *text =
        uvtt(4, "'line_of_sight':[[{'x':0,'y':22},{'x':11,'y':22}]],'image':'AAAA',"
                "'objects_line_of_sight':[[{'x':13,'y':22},{'x':99,'y':22}]],"
                "'portals':[{'bounds':[{'x':0,'y':0},{'x':1,'y':0}]},"
                "{'bounds':[{'x':10,'y':22},{'x':12,'y':22}],'closed':false},"
                "{'bounds':[{'x':12,'y':22},{'x':13,'y':22}],'closed':true}],"
                "'lights':[{'position':{'x':0,'y':0},'range':3},{'position':{'x':11,'y':20.5},"
                "'range':3,'intensity':0.5,'color':'80ffad58','shadows':false}]");
    const struct sketch sketch =
        sketch_place(test_write("a.dd2vtt", text), (struct wall_options){0},
                     (struct wall_placement){.id_prefix = "up/"});
    ASSERT_CONTAINS(sketch.warnings, "1 of its 3 doors are on or beyond the scene's edge");
    const struct door *door = layout_find_door(sketch.layout, "up/door-2", NULL);
    ck_assert(door->starts_open && door->pieces.count == 1 && door->x == -8 && door->z == 24);
    ck_assert(!layout_find_door(sketch.layout, "up/door-3", NULL)->starts_open);
    ck_assert_uint_eq(sketch.layout->lamps.count, 1);
    const struct lamp *lamp = sketch.layout->lamps.items;
    ck_assert_str_eq(lamp->id, "up/light-2");
    ck_assert(lamp->x == -8 && lamp->z == 21 && lamp->range == 6 && lamp->intensity == 0.5F);
    ck_assert(lamp->colour == 0xffad58 && !lamp->casts_shadows);
    ck_assert_str_eq(sketch_finish(sketch), ".... .... -.-- .... ");
}
END_TEST

START_TEST(a_door_too_narrow_for_the_scale_is_a_warning)
{
    const char *path = test_write(
        "a.uvtt", uvtt(2, "'portals':[{'bounds':[{'x':10.6,'y':21},{'x':11.4,'y':21}]}]"));
    const struct sketch coarse = sketch_at(path, 1);
    ASSERT_CONTAINS(coarse.warnings, "door-1 is left out");
    ASSERT_CONTAINS(coarse.warnings, "finer walls_scale, such as 2");
    ck_assert_str_eq(sketch_finish(coarse), ".. .. ");
    ck_assert_str_eq(sketch_finish(sketch_at(path, 2)), ".... .... .--. .... ");
}
END_TEST

START_TEST(faulty_files_are_refused_by_item)
{
    static const char *const cases[][2] = {
        {"'line_of_sight':[[],[{'x':'1','y':2}]]", "item 2 of line_of_sight: each point must"},
        {"'line_of_sight':{}", "line_of_sight must be a list"},
        {"'portals':[{'bounds':[]}]", "item 1 of portals: bounds must"},
        {"'portals':[{'bounds':[{'x':1,'y':1},{'x':2,'y':1}],'closed':'no'}]", "true or false"},
        {"'lights':[{'position':{'x':1,'y':1}}]", "range must be a number"},
        {"'lights':[{'position':{'x':1,'y':1},'range':1,'color':'red'}]", "AARRGGBB"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sketch_refuses("a.df2vtt", uvtt(4, cases[i][0]), FOG_INVALID, cases[i][1]);
    }
    sketch_refuses("a.uvtt", "[]", FOG_INVALID, "not a Universal VTT map");
    char *commas = test_format("%*s", LIMIT_WALL_VALUES + 1, "");
    memset(commas, ',', LIMIT_WALL_VALUES + 1);
    sketch_refuses("a.uvtt", commas, FOG_OVER_LIMIT, "values");
}
END_TEST

START_TEST(endless_drawing_is_refused_before_it_starts)
{
    const char *points = "{'x':10,'y':20}";
    for (int i = 0; i < 11; i++) {
        points = test_format("%s,{'x':16000,'y':16000},%s", points, points);
    }
    struct fog_error error;
    struct wall_map map;
    const char *text = uvtt(16000, test_format("'line_of_sight':[[%s]]", points));
    ASSERT_OK(wall_file_read(test_write("a.uvtt", text), NULL, &map, &error));
    struct geometry geometry = {.width = 16000, .depth = 16000, .cell_size = 1};
    ASSERT_OK(geometry_complete(&geometry, &error));
    struct layout *layout = layout_create();
    ASSERT_FAILS(wall_map_place(&map, (struct wall_placement){0}, &geometry, 0, layout, &error),
                 FOG_OVER_LIMIT, "steps to draw");
    layout_release(layout);
    wall_map_free(&map);
}
END_TEST

START_TEST(any_room_is_tight_until_its_door_opens)
{
    struct random random = {6};
    for (int round = 0; round < 100; round++) {
        const char *corners[6];
        const double turn = random_between(&random, 0, 7);
        for (int i = 0; i < 6; i++) {
            /* Half cells, so that many ends fall exactly on centres. */
            const double radius = random_between(&random, 4, 6.5F);
            corners[i] = test_format("{'x':%g,'y':%g}", 18 + floor(2 * radius * cos(turn + i)) / 2,
                                     28 + floor(2 * radius * sin(turn + i)) / 2);
        }
        const char *text = uvtt(
            16,
            test_format("'line_of_sight':[[%s,%s,%s],[%s,%s,%s,%s]],'portals':[{'bounds':[%s,%s]}]",
                        corners[0], corners[1], corners[2], corners[5], corners[4], corners[3],
                        corners[2], corners[0], corners[5]));
        const struct wall_placement placement = {.scale = 1 + random_below(&random, 5) / 2.0,
                                                 .is_flipped = round % 2 == 1};
        const struct sketch sketch =
            sketch_place(test_write("a.uvtt", text), (struct wall_options){0}, placement);
        const struct wall_point inside = {8, 8};
        ck_assert(!are_joined(sketch.walls, placement.scale, inside, (struct wall_point){0}));
        open_doors(sketch.layout);
        ck_assert(are_joined(sketch.walls, placement.scale, inside, (struct wall_point){0}));
        layout_release(sketch.layout);
    }
}
END_TEST

START_TEST(real_rooms_are_tight_until_their_doors_open)
{
    static const struct {
        const char *name;
        size_t doors;
        size_t rooms;
        size_t joined; /* The first so many rooms are one when the doors are open. */
        struct wall_point in[6];
    } maps[] = {
        {"the-litch-and-his-tomb",
         5,
         6,
         5,
         {{2, 12}, {10.5, 12.5}, {15.5, 5}, {23, 11}, {42, 11}, {40, 25}}},
        {"headmasters-quarters", 6, 2, 2, {{5, 5}, {5, 0.2}}},
        {"Ground-Floor-North-Rooms", 0, 3, 1, {{11.5, 5}, {12.5, 5}, {20.5, 5}}},
    };
    const char *folder = test_outside_data("maps/uvtt-mbround18");
    for (size_t i = 0; folder != NULL && i < 3 * COUNT_OF(maps); i++) {
        const size_t m = i / 3;
        const double scale = 1 << i % 3;
        const struct sketch sketch =
            sketch_at(test_format("%s/%s.dd2vtt", folder, maps[m].name), scale);
        ck_assert_uint_eq(sketch.layout->doors.count, maps[m].doors);
        for (size_t a = 0; a < maps[m].rooms; a++) {
            for (size_t b = 0; b < a; b++) {
                ck_assert_msg(!are_joined(sketch.walls, scale, maps[m].in[a], maps[m].in[b]),
                              "%s at %g: %zu leaks into %zu", maps[m].name, scale, a, b);
            }
        }
        open_doors(sketch.layout);
        for (size_t a = 1; a < maps[m].rooms; a++) {
            ck_assert_msg(are_joined(sketch.walls, scale, maps[m].in[a], maps[m].in[0]) ==
                              (a < maps[m].joined),
                          "%s at %g: room %zu", maps[m].name, scale, a);
        }
        layout_release(sketch.layout);
    }
}
END_TEST

TEST_MAIN(walls_doors_and_lights_are_measured_from_the_origin,
          a_door_too_narrow_for_the_scale_is_a_warning, faulty_files_are_refused_by_item,
          endless_drawing_is_refused_before_it_starts, any_room_is_tight_until_its_door_opens,
          real_rooms_are_tight_until_their_doors_open)
