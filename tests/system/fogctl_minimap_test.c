#include <png.h>
#include <stdlib.h>

#include "render/shade.h"
#include "support/daemon.h"
#include "support/test.h"

#define MINIMAP(daemon, ...)                                                                       \
    FOGCTL(daemon, "export", "--format", "minimap", "-o", test_path("map.png"), __VA_ARGS__)

struct picture {
    uint32_t width;
    uint32_t height;
    struct pixel *pixels;
};

static struct picture read_picture(struct outcome outcome)
{
    ck_assert_msg(outcome.exit_code == 0, "%s", outcome.err);
    png_image image = {.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_file(&image, test_path("map.png")));
    image.format = PNG_FORMAT_RGBA;
    char *bytes = test_format("%*s", (int)(image.width * image.height * 4), "");
    ck_assert(png_image_finish_read(&image, NULL, bytes, 0, NULL));
    return (struct picture){image.width, image.height, (struct pixel *)bytes};
}

/* K is black, W white, V warm and E cold. */
static char state_at(struct picture picture, uint32_t column, uint32_t from_bottom)
{
    const struct pixel pixel =
        picture.pixels[(picture.height - 1 - from_bottom) * picture.width + column];
    const int sum = pixel.red + pixel.green + pixel.blue;
    return (char)(sum == 0 ? 'K' : sum == 3 * 255 ? 'W' : pixel.red > pixel.blue ? 'V' : 'E');
}

static void walk(struct test_daemon *daemon, const char *scene, const char *rows)
{
    FOGCTL_JSON(daemon, "ingest",
                test_write("walk.csv", test_format("time,character,x,z\n%s", rows)), "--scene",
                scene);
}

/* Its last cells are half in the scene. */
static struct test_daemon start_field(const char *more)
{
    struct test_daemon daemon = daemon_start(
        test_format("[scene field]\nmin_x = -100\nmin_z = 50\nwidth = 402\ndepth = 202\n"
                    "cell_size = 4\nsight_radius = 30\nquiet_after = 1h\n%s",
                    more));
    walk(&daemon, "field", "0,1,-50,100\n100,1,202,202\n");
    return daemon;
}

START_TEST(ground_and_dot_are_where_they_are_in_the_world)
{
    struct test_daemon daemon = start_field("");
    struct picture picture = read_picture(MINIMAP(&daemon, "1", "--scene=field", "--scale=4"));
    ck_assert(picture.width == 402 && picture.height == 202);
    ck_assert_int_eq(state_at(picture, 302, 152), 'W');
    ck_assert_int_eq(state_at(picture, 301, 151), 'W');
    ck_assert_int_eq(state_at(picture, 315, 152), 'V');
    ck_assert_int_eq(state_at(picture, 50, 50), 'E');
    ck_assert_int_eq(state_at(picture, 50, 152), 'K');

    picture = read_picture(MINIMAP(&daemon, "1", "--scene=field", "--scale=0.5"));
    ck_assert(picture.width == 50 && picture.height == 25);
    ck_assert_int_eq(state_at(picture, 37, 19), 'W');
    ck_assert_int_eq(state_at(picture, 6, 6), 'E');

    picture = read_picture(MINIMAP(&daemon, "1", "--scene=field", "--around=80", "--scale=8"));
    ck_assert(picture.width == 320 && picture.height == 320);
    ck_assert_int_eq(state_at(picture, 159, 159), 'W');
    ck_assert_int_eq(state_at(picture, 160, 160), 'W');

    FOGCTL_JSON(&daemon, "grant", "1", "--scene=field", "--all");
    picture =
        read_picture(MINIMAP(&daemon, "1", "--scene=field", "--crop=291,241,20,20", "--scale=4"));
    ck_assert_int_eq(state_at(picture, 10, 10), 'E');
    ck_assert_int_eq(state_at(picture, 11, 10), 'K');
    ck_assert_int_eq(state_at(picture, 10, 11), 'K');
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_group_has_its_members_view_and_dots)
{
    struct test_daemon daemon = start_field("");
    FOGCTL_JSON(&daemon, "join", "1", "--group=7");
    const struct picture picture =
        read_picture(MINIMAP(&daemon, "--group=7", "--scene=field", "--scale=4"));
    ck_assert_int_eq(state_at(picture, 302, 152), 'W');
    ck_assert_int_eq(state_at(picture, 315, 152), 'V');
    ck_assert_int_eq(state_at(picture, 50, 50), 'E');
    daemon_stop(&daemon);
}
END_TEST

START_TEST(the_config_gives_the_image_and_the_palette)
{
    /* White at the greatest Z and least X. */
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = 402, .height = 202, .format = PNG_FORMAT_GRAY};
    static uint8_t greys[202][402];
    for (int row = 0; row < 62; row++) {
        memset(greys[row], 255, 260);
    }
    ck_assert(png_image_write_to_file(&image, test_path("field.png"), 0, greys, 0, NULL));
    struct test_daemon daemon = start_field(
        test_format("image = %s\npalette_explored = 000080, 00ff00\npalette_unexplored = 100010\n"
                    "dither = yes\n",
                    test_path("field.png")));
    FOGCTL_JSON(&daemon, "grant", "1", "--scene=field", "--rect=-20,50,400,300");
    struct picture picture = read_picture(MINIMAP(&daemon, "1", "--scene=field", "--scale=4"));
    ck_assert_mem_eq(&picture.pixels[0], "\x10\x00\x10\xff", 4);
    ck_assert_mem_eq(&picture.pixels[61 * 402 + 259], "\x00\xff\x00\xff", 4);
    ck_assert_mem_eq(&picture.pixels[62 * 402 + 259], "\x00\x00\x80\xff", 4);
    ck_assert_mem_eq(&picture.pixels[61 * 402 + 260], "\x00\x00\x80\xff", 4);

    const struct pixel *edge = &picture.pixels[30 * 402 + 81];
    ck_assert(edge->green == 0 || edge->green == 255);
    picture = read_picture(MINIMAP(&daemon, "1", "--scene=field", "--scale=4", "--no-dither"));
    edge = &picture.pixels[30 * 402 + 81];
    ck_assert(edge->green > 0 && edge->green < 255);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_vast_misty_scene_is_scaled_down_or_refused)
{
    struct test_daemon daemon =
        daemon_start("[scene vast]\nwidth = 65536\ndepth = 8192\ncell_size = 1\nsight_radius = 60\n"
                     "fog_density = 0.01\nquiet_after = 1h\n");
    walk(&daemon, "vast", "0,1,10000,4000\n");
    struct picture picture = read_picture(MINIMAP(&daemon, "1", "--scene=vast"));
    ck_assert(picture.width == 2048 && picture.height == 256);
    ck_assert_int_eq(state_at(picture, 312, 125), 'W');
    /* The view is in a tile that has the most samples, and every plane. */
    picture = read_picture(MINIMAP(&daemon, "1", "--scene=vast", "--around=300", "--scale=1"));
    ck_assert_int_eq(state_at(picture, 320, 300), 'V');
    ck_assert_double_lt(member_number(FOGCTL_JSON(&daemon, "map", "1", "--scene=vast"), "width"),
                        140);

    ASSERT_CONTAINS(MINIMAP(&daemon, "1", "--scene=vast", "--scale=1").err, "65536 by 8192 pixels");
    ASSERT_CONTAINS(MINIMAP(&daemon, "1", "--scene=vast", "--scale=1e-9").err, "raise the scale");
    ASSERT_CONTAINS(MINIMAP(&daemon, "1", "--scene=vast", "--scale=0").err, "above 0");
    ASSERT_CONTAINS(MINIMAP(&daemon, "1", "--scene=vast", "--crop=-9,0,9,9").err, "0 to 65536");
    ASSERT_CONTAINS(MINIMAP(&daemon, "1", "--scene=vast", "--floor=1").err, "floor");
    ASSERT_CONTAINS(MINIMAP(&daemon, "1", "--scene=vast", "--around=9", "--instance=2").err,
                    "not last seen");
    ASSERT_CONTAINS(MINIMAP(&daemon, "2", "--scene=vast").err, "character 2");
    ASSERT_CONTAINS(MINIMAP(&daemon, "--group=2", "--scene=vast", "--around=9").err, "--crop");
    daemon_stop(&daemon);
}
END_TEST

START_TEST(the_terminal_gets_a_room_and_nothing_behind_it)
{
    const char *walls = test_write("rooms.map", "type octile\nheight 6\nwidth 12\nmap\n"
                                                "@@@@@@@@@@@@\n@....@.....@\n@....@.....@\n"
                                                "@....@.....@\n@....@.....@\n@@@@@@@@@@@@\n");
    struct test_daemon daemon = daemon_start(test_format(
        "[scene rooms]\nwalls = %s\ncell_size = 1\nsight_radius = 20\nquiet_after = 1h\n", walls));
    walk(&daemon, "rooms", "0,1,1.3,4.5\n");
    setenv("COLUMNS", "24", 1);
    setenv("LINES", "8", 1);
    const char *plain = FOGCTL(&daemon, "map", "1", "--scene=rooms", "--all").out;
    ck_assert_str_eq(plain, "############            \n"
                            "##@ooooooo##            \n"
                            "##oooooooo##            \n"
                            "##oooooooo##            \n"
                            "##oooooooo##            \n"
                            "############            \n"
                            "@ character  o visible  . explored  # wall  ~ haze  "
                            "0.5 m a column, +Z up\n");
    const json_t *answer = FOGCTL_JSON(&daemon, "map", "1", "--scene=rooms");
    ck_assert_str_eq(json_string_value(json_array_get(json_object_get(answer, "lines"), 1)),
                     "##@ooooooo##");
    ck_assert_double_eq(member_number(answer, "width"), 6);

    const char *coloured = FOGCTL(&daemon, "map", "1", "--scene=rooms", "--color=always").out;
    ASSERT_CONTAINS(coloured, "8;2;255;255;255m");
    ASSERT_CONTAINS(coloured, "▀\033[0m\n");
    daemon_stop(&daemon);
}
END_TEST

TEST_MAIN(ground_and_dot_are_where_they_are_in_the_world, a_group_has_its_members_view_and_dots,
          the_config_gives_the_image_and_the_palette, a_vast_misty_scene_is_scaled_down_or_refused,
          the_terminal_gets_a_room_and_nothing_behind_it)
