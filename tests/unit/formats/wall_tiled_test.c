#include "unit/formats/wall_sketch.h"

static const char *tmx(int width, int height, const char *layers)
{
    return test_format("<?xml version='1.0'?>\n<map orientation='orthogonal' width='%d' "
                       "height='%d' tilewidth='10' tileheight='10'>\n%s</map>",
                       width, height, layers);
}

static const char *tile_layer(const char *name, const char *tiles)
{
    return test_format(
        "<layer name='%s' width='3' height='2'><data encoding='csv'>%s</data></layer>", name,
        tiles);
}

static const char *with_data(const char *data)
{
    return tmx(3, 2, test_format("<layer name='Collision' width='3' height='2'>%s</layer>", data));
}

static const char *with_objects(const char *objects)
{
    return tmx(4, 4, test_format("<objectgroup name='walls'>%s</objectgroup>", objects));
}

static const char *tmj(const char *rest)
{
    return sketch_json(
        test_format("{'width':3,'height':2,'tilewidth':10,'tileheight':10,%s}", rest));
}

START_TEST(every_encoding_gives_the_same_tiles)
{
    const char *const forms[] = {
        "<data encoding='csv'>\r\n1,0,2147483650,\r\n2147483648,7,0\r\n</data>",
        "<data><tile gid='1'/><tile/><tile gid='2147483650'/><tile/><tile gid='7'/><tile/></data>",
        "<data encoding='base64'>\n  AQAAAAAAAAACAACAAAAAgAcAAAAAAAAA\n </data>",
        "<data encoding='base64' compression='zlib'>eJxjZIAAJgaGBiDVwA7lAwALiAEL</data>",
        test_format("<data encoding='base64' compression='gzip'>%s</data>",
                    "H4sIAAAAAAACA2NkgAAmBoYGINXADuUDACWmvmkYAAAA"),
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        ck_assert_str_eq(sketch_text("a.tmx", with_data(forms[i])), "#.# .#. ");
    }
    const char *layer = "'layers':[{'type':'tilelayer','name':'walls','width':3,'height':2,";
    ck_assert_str_eq(
        sketch_text("a.tmj", tmj(test_format("%s'data':[1,0,2147483650,0,7,0]}]", layer))),
        "#.# .#. ");
    ck_assert_str_eq(
        sketch_text("a.JSON", tmj(test_format("%s'encoding':'base64','compression':'zlib','data':"
                                              "'eJxjZIAAJgaGBiDVwA7lAwALiAEL'}]",
                                              layer))),
        "#.# .#. ");
}
END_TEST

START_TEST(faulty_tiles_are_refused_with_line_and_layer)
{
    static const char *const cases[][2] = {
        {"<data encoding='csv'>1,0,0,0,0</data>", ":3: layer \"Collision\": it has fewer tiles"},
        {"<data encoding='csv'>1,0,0,0,0,0,0</data>", "more tiles than its size of 3 x 2"},
        {"<data encoding='csv'>1,0,0,0,x,0</data>", "column 2 of row 2 is not"},
        {"<data encoding='csv'>1,0,0,0,-1,0</data>", "column 2 of row 2 is not"},
        {"<data encoding='csv'>1,,0,0,0,0</data>", "column 2 of row 1 is not"},
        {"<data encoding='base64'>!</data>", "not Base64"},
        {"<data encoding='base64' compression='zstd'>AAAA</data>", "zstd compression is not read"},
        {"<data encoding='base64' compression='zlib'>eJxjZIAAJgaG</data>", "damaged"},
        {"<data encoding='base64' compression='zlib'>eJztwTEBAAAAwqD1T20MH6AAAACAtwEPoAAB</data>",
         "more tiles"},
        {"<data>", ":3: this is not sound XML"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sketch_refuses("a.tmx", with_data(cases[i][0]), FOG_INVALID, cases[i][1]);
    }
}
END_TEST

START_TEST(what_is_no_square_tiled_map_is_refused)
{
    sketch_refuses("a.tmx", "<tileset/>", FOG_INVALID, "not a Tiled <map>");
    sketch_refuses("a.tmx", "<!DOCTYPE map [<!ENTITY a 'b'>]><map/>", FOG_INVALID, "entities");
    sketch_refuses("a.tmj", "{\n\"a\":", FOG_INVALID, ":2: this is not JSON");
    sketch_refuses("a.json", "{\"resolution\":{}}", FOG_INVALID, "end its name in .uvtt");
    sketch_refuses("a.tmj", tmj("'orientation':'hexagonal','layers':[]"), FOG_INVALID, "hexagonal");
    sketch_refuses(
        "a.tmj",
        sketch_json(test_format("{'width':null,'tilewidth':1,'tileheight':1,'layers':[]}")),
        FOG_INVALID, "width and height must be numbers");
    sketch_refuses("a.tmx", tmx(70000, 1, ""), FOG_OVER_LIMIT, "70000 x 1");
    const char *groups = "";
    for (int depth = 1; depth <= 100; depth++) {
        groups = test_format("<group>%s</group>", groups);
        if (depth > LIMIT_WALL_NESTING + 1) {
            sketch_refuses("a.tmx", tmx(1, 1, groups), FOG_OVER_LIMIT, "32 deep");
        }
    }
}
END_TEST

START_TEST(a_layer_is_found_by_name_or_path)
{
    const char *text =
        tmx(3, 2,
            test_format("<group name='Cave'>%s%s</group><group name='Town'>%s</group>",
                        tile_layer("Walls", "1,0,0,0,0,0"), tile_layer("Rocks", "0,1,0,0,0,0"),
                        tile_layer("Walls", "0,0,1,0,0,0")));
    static const char *const cases[][2] = {
        {"rocks", ".#. ... "}, {"town/WALLS", "..# ... "}, {"cave", "##. ... "}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct sketch sketch =
            sketch_place(test_write("a.tmx", text), (struct wall_options){.layer = cases[i][0]},
                         (struct wall_placement){0});
        ck_assert_str_eq(sketch_finish(sketch), cases[i][1]);
    }
    sketch_refuses("a.tmx", text, FOG_INVALID,
                   "these: Cave, Cave/Walls, Cave/Rocks, Town, Town/Walls");
    sketch_refuses("a.tmx", tmx(3, 2, tile_layer("Ground", "")), FOG_NOT_FOUND, "these: Ground");
    const char *both = test_format("%s%s", tile_layer("walls", "1,0,0,0,0,0"),
                                   tile_layer("Collisions", "0,1,0,0,0,0"));
    ck_assert_str_eq(sketch_text("a.tmx", tmx(3, 2, both)), ".#. ... ");
}
END_TEST

START_TEST(offsets_add_up_through_groups)
{
    const char *text =
        tmx(3, 2,
            "<group offsetx='6'><layer name='walls' offsetx='4' offsety='10' width='3' "
            "height='2'><data encoding='csv'>1,0,1,0,0,0</data></layer></group>");
    const struct sketch sketch = sketch_at(test_write("a.tmx", text), 1);
    ASSERT_CONTAINS(sketch.warnings, "1 tiles of layer \"walls\" lie off the map");
    ck_assert_str_eq(sketch_finish(sketch), "... .#. ");
}
END_TEST

START_TEST(an_infinite_map_reaches_to_its_chunks)
{
    const struct sketch sketch = sketch_at(
        test_write("a.tmx", with_data("<data encoding='csv'><chunk x='-2' y='-1' width='2' "
                                      "height='1'>1,0</chunk> <chunk x='2' y='0' width='2' "
                                      "height='1'>0,1</chunk></data>")),
        1);
    ASSERT_CONTAINS(sketch.warnings, "starts at tile (-2, -1)");
    ck_assert_str_eq(sketch_finish(sketch), "#..... .....# ...... ");
}
END_TEST

START_TEST(objects_become_solid_and_thin_walls)
{
    static const char *const cases[][2] = {
        {"<object x='10' y='10' width='20' height='10'/>", ".... .##. .... .... "},
        {"<object x='10' y='10' width='20' height='10' rotation='90'/>", ".... #... #... .... "},
        {"<object x='10' y='19' width='20' height='2'/>", ".... .... .--. .... "},
        {"<object x='10' y='20' width='10' height='10' gid='3'/>", ".... .#.. .... .... "},
        {"<object width='40' height='40'><ellipse/></object>", ".##. #### #### .##. "},
        {"<object x='10'><polyline points='0,0 0,20 20,20'/></object>", ".|.. .|.. .--. .... "},
        {"<object x='10' y='10'><polygon points='0,0 20,0 20,20 0,20'/></object>",
         ".... .+-| .|.| .--. "},
        {"<object x='5' y='5'><point/></object>", ".... .... .... .... "},
        {"<object width='40' height='40'><text>hi</text></object>", ".... .... .... .... "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_str_eq(sketch_text("a.tmx", with_objects(cases[i][0])), cases[i][1]);
    }
}
END_TEST

START_TEST(isometric_objects_are_measured_in_tile_heights)
{
    ck_assert_str_eq(sketch_text("a.tmx",
                                 "<map orientation='isometric' width='3' height='1' "
                                 "tilewidth='64' tileheight='32'><objectgroup name='walls'>"
                                 "<object x='32' width='32' height='32'/></objectgroup></map>"),
                     ".#. ");
}
END_TEST

START_TEST(faulty_objects_are_refused)
{
    static const char *const cases[][2] = {
        {"\n<object id='7' template='a.tx'/>", ":4: layer \"walls\": object 7: its shape is in a"},
        {"<object x='1,5' width='1' height='1'/>", "must be numbers"},
        {"<object><polyline points='0,0 5'/></object>", "points must be pairs"},
        {"<object type='door'><properties><property name='open' "
         "value='ajar'/></properties></object>",
         "true or false"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sketch_refuses("a.tmx", with_objects(cases[i][0]), FOG_INVALID, cases[i][1]);
    }
    sketch_refuses("a.tmx", with_objects("<object x='1e30' width='1' height='1'/>"), FOG_OVER_LIMIT,
                   "from the origin");
}
END_TEST

static const char open_property[] =
    "<properties><property name='Open' type='bool' value='true'/></properties>";

START_TEST(a_door_cuts_itself_out_of_tiles_however_it_is_drawn)
{
    static const char *const doors[][2] = {
        {"x='10' y='0' width='10' height='10'", ""},
        {"x='9' y='4' width='12' height='2'", ""},
        {"x='10' y='5'", "<polyline points='0,0 10,0'/>"},
        {"x='13' y='7'", "<point/>"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(doors); i++) {
        const bool is_open = i % 2 == 1;
        const char *layers =
            test_format("%s<objectgroup name='Doors'><object id='9' %s>%s%s</object></objectgroup>",
                        tile_layer("walls", "1,1,1,0,0,0"), doors[i / 2][0],
                        is_open ? open_property : "", doors[i / 2][1]);
        const struct sketch sketch = sketch_at(test_write("a.tmx", tmx(3, 2, layers)), 2);
        ck_assert_ptr_nonnull(layout_find_door(sketch.layout, "door-9", NULL));
        ck_assert_str_eq(sketch_finish(sketch),
                         is_open ? "##..## ##..## ...... ...... " : "###### ###### ...... ...... ");
    }
}
END_TEST

START_TEST(a_door_cuts_itself_out_of_a_thin_wall)
{
    static const char *const doors[] = {"y='19' height='2'", "y='10' height='10'",
                                        "y='15' height='10'"};
    for (size_t i = 0; i < COUNT_OF(doors); i++) {
        const char *objects =
            test_format("<object y='20'><polyline points='0,0 40,0'/></object>"
                        "<object name='12' class='Door' x='10' width='10' %s>%s</object>",
                        doors[i], open_property);
        const struct sketch sketch = sketch_at(test_write("a.tmx", with_objects(objects)), 1);
        ck_assert_float_eq(layout_find_door(sketch.layout, "12", NULL)->x, -10 + 1.5F * 2);
        ck_assert_str_eq(sketch_finish(sketch), ".... .... -.-- .... ");
    }
}
END_TEST

TEST_MAIN(every_encoding_gives_the_same_tiles, faulty_tiles_are_refused_with_line_and_layer,
          what_is_no_square_tiled_map_is_refused, a_layer_is_found_by_name_or_path,
          offsets_add_up_through_groups, an_infinite_map_reaches_to_its_chunks,
          objects_become_solid_and_thin_walls, isometric_objects_are_measured_in_tile_heights,
          faulty_objects_are_refused, a_door_cuts_itself_out_of_tiles_however_it_is_drawn,
          a_door_cuts_itself_out_of_a_thin_wall)
