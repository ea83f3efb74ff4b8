/* PNG and Moving AI maps, and how cells are placed. */
#include <png.h>

#include "unit/formats/wall_sketch.h"

static const char small_map[] = "type octile\nheight 2\nwidth 4\nmap\n@.GS\nWOT.\n";

START_TEST(each_mark_means_what_the_format_says)
{
    ck_assert_str_eq(sketch_text("a.map", small_map), "#... .##. ");
}
END_TEST

START_TEST(a_map_as_people_save_it_reads_the_same)
{
    ck_assert_str_eq(sketch_text("A.MAP",
                                 "\xef\xbb\xbfWidth\t4\r\nHEIGHT  2 \r\n\r\nType octile\r\n"
                                 "Map\r\n@.GS \r\nWOT.\r\n\r\n\r\n"),
                     "#... .##. ");
    ck_assert_str_eq(sketch_text("b.map", "height 2\rwidth 4\rmap\r@.GS\rWOT."), "#... .##. ");
}
END_TEST

START_TEST(a_faulty_map_is_refused_at_its_line)
{
    static const char *const cases[][2] = {
        {"height 2\nwidth 2\nmap\n..\n...\n", ":5: this row has 3 cells, but the width is 2"},
        {"height 2\nwidth 2\nmap\n..\n", ":4: the file ends after 1 rows"},
        {"height 1\nwidth 2\nmap\n..\n\n..\n", ":6: there are more rows"},
        {"height 1\nwidth 2\nmap\n.#\n", ":4: column 2 is \"#\""},
        {"height one\n", ":1: height is \"one\""},
        {"height 1\nheight 2\n", ":2: height is given twice"},
        {"height 1\nmap\n", ":2: height and width must come before"},
        {"height 1.5\nwidth 2\nmap\n", "whole number"},
        {"{\n\"classname\" \"worldspawn\"\n", ":1: \"{\" is not in a Moving AI header"},
        {"", ":1: the file ends before"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sketch_refuses("a.map", cases[i][0], FOG_INVALID, cases[i][1]);
    }
    sketch_refuses("a.map", "height 60000\nwidth 60000\nmap\n", FOG_OVER_LIMIT, "60000 x 60000");
    sketch_refuses("a.txt", small_map, FOG_INVALID, "must end in .png, .map");
    sketch_refuses("a.png", small_map, FOG_INVALID, "not a sound PNG");
}
END_TEST

START_TEST(a_map_without_walls_is_a_warning)
{
    const struct sketch sketch = sketch_at(test_write("a.map", "height 1\nwidth 2\nmap\n..\n"), 1);
    ASSERT_CONTAINS(sketch.warnings, "a.map: no wall was found");
    ck_assert_str_eq(sketch_finish(sketch), ".. ");
}
END_TEST

START_TEST(only_tiled_maps_have_layers)
{
    struct fog_error error;
    struct wall_map map;
    ASSERT_FAILS(wall_file_read(test_write("a.map", small_map),
                                &(struct wall_options){.layer = "walls"}, &map, &error),
                 FOG_INVALID, "has no layers");
}
END_TEST

START_TEST(a_map_is_scaled_and_flipped)
{
    const char *path = test_write("a.map", small_map);
    ck_assert_str_eq(sketch_finish(sketch_at(path, 2)), "##...... ##...... ..####.. ..####.. ");
    ck_assert_str_eq(sketch_finish(sketch_place(path, (struct wall_options){0},
                                                (struct wall_placement){.is_flipped = true})),
                     ".##. #... ");
}
END_TEST

START_TEST(shrinking_loses_no_wall)
{
    const char *path = test_write("a.map", "height 2\nwidth 8\nmap\n@....@..\n@....@..\n");
    ck_assert_str_eq(sketch_finish(sketch_at(path, 0.5)), "#.#. ");
}
END_TEST

START_TEST(dark_opaque_pixels_are_walls_from_the_top_row)
{
    const uint8_t pixels[][4] = {{0, 0, 0, 255},       {255, 255, 255, 255}, {0, 0, 0, 0},
                                 {128, 128, 128, 255}, {127, 127, 127, 128}, {0, 0, 255, 255}};
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = 3, .height = 2, .format = PNG_FORMAT_RGBA};
    ck_assert(png_image_write_to_file(&image, test_path("a.png"), 0, pixels, 0, NULL));
    ck_assert_str_eq(sketch_finish(sketch_at(test_path("a.png"), 1)), "#.. .## ");
}
END_TEST

START_TEST(every_kind_of_png_reads_the_same_interlaced)
{
    static const char *const kinds[] = {"0g01", "0g02", "0g04", "0g08", "0g16",
                                        "2c08", "2c16", "3p01", "3p02", "3p04",
                                        "3p08", "4a08", "4a16", "6a08", "6a16"};
    const char *folder = test_outside_data("maps/pngsuite");
    for (size_t i = 0; folder != NULL && i < COUNT_OF(kinds); i++) {
        const char *plain =
            sketch_finish(sketch_at(test_format("%s/basn%s.png", folder, kinds[i]), 1));
        const char *laced =
            sketch_finish(sketch_at(test_format("%s/basi%s.png", folder, kinds[i]), 1));
        ck_assert_str_eq(plain, laced);
        ck_assert_msg(strchr(plain, '#') != NULL && strchr(plain, '.') != NULL, "%s", kinds[i]);
    }
}
END_TEST

START_TEST(real_maps_have_as_many_walls_as_their_text)
{
    static const struct {
        const char *name;
        size_t solid;
    } maps[] = {
        {"movingai/arena.map", 347},
        {"movingai/brc202d.map", 193896 + 17883},
        {"movingai/den312d.map", 2565 + 255},
        {"movingai/den520d.map", 7907 + 29707},
        {"movingai/divideandconquer.map", 65055 + 59840},
        {"movingai/TheFrozenSea.map", 188569 + 105703},
        {"tiled-manaworld/001-1.tmx", 14864},
        {"tiled-manaworld/007-2.tmx", 3037},
        {"tiled-manaworld/009-1.tmx", 7377},
        {"tiled-workadventure/conference.tmj", 128},
        {"tiled-workadventure/office.tmj", 285},
    };
    const char *folder = test_outside_data("maps");
    for (size_t i = 0; folder != NULL && i < COUNT_OF(maps); i++) {
        const struct sketch sketch = sketch_at(test_format("%s/%s", folder, maps[i].name), 1);
        ck_assert_str_eq(sketch.warnings, "");
        const size_t solid = sketch_count_solid(sketch);
        ck_assert_uint_eq(solid, maps[i].solid);
    }
}
END_TEST

TEST_MAIN(each_mark_means_what_the_format_says, a_map_as_people_save_it_reads_the_same,
          a_faulty_map_is_refused_at_its_line, a_map_without_walls_is_a_warning,
          only_tiled_maps_have_layers, a_map_is_scaled_and_flipped, shrinking_loses_no_wall,
          dark_opaque_pixels_are_walls_from_the_top_row,
          every_kind_of_png_reads_the_same_interlaced, real_maps_have_as_many_walls_as_their_text)
