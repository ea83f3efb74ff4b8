#include <png.h>

#include "system/pictures.h"

/* As it is seen: red and green above, blue and white below, each 4 pixels a side. */
static const char *write_quarters(const char *name)
{
    static const uint8_t colours[4][3] = {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {255, 255, 255}};
    uint8_t pixels[8 * 8][3];
    for (size_t i = 0; i < COUNT_OF(pixels); i++) {
        memcpy(pixels[i], colours[i / 32 * 2 + i % 8 / 4], 3);
    }
    png_image png = {
        .version = PNG_IMAGE_VERSION, .width = 8, .height = 8, .format = PNG_FORMAT_RGB};
    ck_assert(png_image_write_to_file(&png, test_path(name), 0, pixels, 0, NULL));
    return test_path(name);
}

static const json_t *draw(struct peer *peer, const char *scene, int floor, int cells, int side)
{
    return json_object_get(
        ASK(peer, "image",
            "'scene':'%s','floor':%d,'x':0,'z':0,'width':%d,'depth':%d,'columns':%d,'rows':%d",
            scene, floor, cells, cells, side, side),
        "rgb");
}

#define UPRIGHT                                                                                    \
    "\0\0\xff"                                                                                     \
    "\xff\xff\xff"                                                                                 \
    "\xff\0\0"                                                                                     \
    "\0\xff\0"
#define FLIPPED                                                                                    \
    "\xff\0\0"                                                                                     \
    "\0\xff\0"                                                                                     \
    "\0\0\xff"                                                                                     \
    "\xff\xff\xff"
#define SQUARE "width = 400\ndepth = 400\n"

START_TEST(an_image_has_z_up_unless_flipped_and_belongs_to_its_floor)
{
    write_quarters("a.png");
    struct test_daemon daemon =
        daemon_start("[scene a]\n" SQUARE "floor_heights = 5\nimage = none, a.png\n"
                     "[scene b]\n" SQUARE "image = a.png\nimage_flip = yes\n");
    struct peer *admin = peer_open(&daemon, NULL, NULL);
    ck_assert(json_is_null(draw(admin, "a", 0, 100, 2)));
    ck_assert_mem_eq(decode(draw(admin, "a", 1, 100, 2), 12), UPRIGHT, 12);
    ck_assert_mem_eq(decode(draw(admin, "b", 0, 100, 2), 12), FLIPPED, 12);
    ck_assert_mem_eq(decode(draw(admin, "b", 0, 100, 1), 3), "\x80\x80\x80", 3);
    const json_t *scene = json_array_get(peer_call(admin, "scenes", "{}"), 0);
    ck_assert(json_is_true(json_object_get(scene, "has_image")));
    ck_assert_int_eq(member_integer(scene, "image_width"), 8);
    ck_assert_int_eq(json_integer_value(json_array_get(json_object_get(scene, "image_floors"), 0)),
                     1);
    expect_refusal(admin, "image",
                   "'scene':'a','x':0,'z':0,'width':0,'depth':1,'columns':1,'rows':1", FOG_INVALID,
                   "above 0");
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_vtt_maps_picture_lies_as_its_walls_do)
{
    uint8_t png[1024];
    char text[2048];
    FILE *file = fopen(write_quarters("a.png"), "rb");
    ck_assert_ptr_nonnull(file);
    sodium_bin2base64(text, sizeof text, png, fread(png, 1, sizeof png, file),
                      sodium_base64_VARIANT_ORIGINAL);
    fclose(file);
    test_write("a.uvtt", arguments_of(test_format(
                             "'resolution':{'map_size':{'x':2,'y':2}},'image':'%s'", text)));
    struct test_daemon daemon =
        daemon_start("[scene a]\nwalls = a.uvtt\n[scene b]\nwalls = a.uvtt\nwalls_flip = yes\n"
                     "[scene c]\nwalls = a.uvtt\nimage = none\n");
    struct peer *admin = peer_open(&daemon, NULL, NULL);
    ck_assert_mem_eq(decode(draw(admin, "a", 0, 2, 2), 12), FLIPPED, 12);
    ck_assert_mem_eq(decode(draw(admin, "b", 0, 2, 2), 12), UPRIGHT, 12);
    ck_assert(json_is_null(draw(admin, "c", 0, 2, 2)));
    daemon_stop(&daemon);
}
END_TEST

static const char *palette_of(struct peer *admin, size_t scene)
{
    char *json = json_dumps(
        json_object_get(json_array_get(peer_call(admin, "scenes", "{}"), scene), "palette"),
        JSON_COMPACT);
    const char *text = test_format("%s", json);
    free(json);
    return text;
}

START_TEST(a_scenes_palette_lies_over_everyones)
{
    struct test_daemon daemon =
        daemon_start("[scene a]\n" SQUARE "palette_explored = #001, #AABBCC # cold\ndither = no\n"
                     "[scene b]\n" SQUARE "[cartography]\npalette_visible = #100,#800 , ff0000\n"
                     "palette_unexplored = #101010\ndither = yes\n");
    struct peer *admin = peer_open(&daemon, NULL, NULL);
    ck_assert_str_eq(palette_of(admin, 0),
                     arguments_of("'visible':['#110000','#880000','#ff0000'],"
                                  "'explored':['#000011','#aabbcc'],'unexplored':'#101010',"
                                  "'character':'#ffffff','dither':false"));
    ASSERT_CONTAINS(palette_of(admin, 1), "\"dither\":true");
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_reload_takes_a_good_image_and_keeps_it_past_a_bad_one)
{
    struct test_daemon daemon = daemon_start("[scene a]\n" SQUARE);
    struct peer *admin = peer_open(&daemon, NULL, NULL);
    const char *config = strrchr(daemon.config_path, '/') + 1;
    write_quarters("a.png");
    test_write("a.jpg", "\xff\xd8\xff\xe0 and so on, for a while");
    test_write("empty.png", "");
    test_write(config, "[scene a]\n" SQUARE "image = a.png\n"
                       "[scene b]\nwidth = 800\ndepth = 400\nimage = a.png\n");
    const json_t *warnings = json_object_get(peer_call(admin, "reload", "{}"), "warnings");
    ck_assert_uint_eq(json_array_size(warnings), 1);
    ASSERT_CONTAINS(json_string_value(json_array_get(warnings, 0)), "is stretched");

    const char *faults[][2] = {
        {"image = a.jpg", "Not a PNG"},
        {"image = empty.png", "it is empty"},
        {"image = a.png, a.png", "floors number 1"},
        {"image_flip = yes", "does nothing without image"},
        {"palette_visible = #fff", "2 to 8 colours"},
        {"palette_visible = #000, #111, #222, #333, #444, #555, #666, #777, #888", "2 to 8"},
        {"palette_explored = #000, blue", "\"blue\" is not a colour"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        test_write(config, test_format("[scene a]\n" SQUARE "%s\n", faults[i][0]));
        expect_refusal(admin, "reload", "", FOG_INVALID, faults[i][1]);
    }
    ck_assert_mem_eq(decode(draw(admin, "a", 0, 100, 2), 12), UPRIGHT, 12);
    daemon_stop(&daemon);
}
END_TEST

TEST_MAIN(an_image_has_z_up_unless_flipped_and_belongs_to_its_floor,
          a_vtt_maps_picture_lies_as_its_walls_do, a_scenes_palette_lies_over_everyones,
          a_reload_takes_a_good_image_and_keeps_it_past_a_bad_one)
