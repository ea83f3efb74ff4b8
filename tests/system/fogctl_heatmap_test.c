#include <png.h>
#include <unistd.h>

#include "system/support.h"

#define HEATMAP(daemon, ...) FOGCTL(daemon, "heatmap", "--scene", "field", __VA_ARGS__)

/* Two take the road at z = 100, and one that at 800. */
static struct test_daemon start_walked(void)
{
    struct test_daemon daemon = desk_start(DESK_WORLD "[scene vast]\nmin_x = -8000\nwidth = 16000\n"
                                                      "depth = 16000\ncell_size = 1\n");
    walk_row(&daemon, "field", 1, 100);
    walk_row(&daemon, "field", 2, 100);
    walk_row(&daemon, "field", 3, 800);
    return daemon;
}

START_TEST(the_table_has_a_row_for_each_cell_or_square)
{
    struct test_daemon daemon = start_walked();
    const char *table = HEATMAP(&daemon, "-o", "-").out;
    ASSERT_CONTAINS(table, "cell_x,cell_z,x,z,explorable,characters\r\n0,0,2,2,1,0\r\n");
    ASSERT_CONTAINS(table, "\n50,25,202,102,1,2\r\n");
    ASSERT_CONTAINS(table, "\n249,249,998,998,1,0\r\n");
    ck_assert_uint_eq(count_in(table, "\n50,200,202,802,1,1\r"), 1);

    walk_row(&daemon, "field", 4, 100);
    ck_assert_str_eq(HEATMAP(&daemon, "-o", "-", "--crop=200,96,16,8", "--scale=0.5").out,
                     "cell_x,cell_z,x,z,explorable,characters\r\n"
                     "50,24,204,100,1,3\r\n52,24,212,100,1,3\r\n");
    daemon_stop(&daemon);
}
END_TEST

START_TEST(the_summary_names_what_nobody_visits)
{
    struct test_daemon daemon = start_walked();
    const json_t *summary = FOGCTL_JSON(&daemon, "heatmap", "--scene=field", "--crop=150,0,200,400",
                                        "-o", test_path("heat.PNG"));
    ck_assert_int_eq(member_integer(summary, "characters"), 3);
    ck_assert_int_eq(member_integer(summary, "most"), 2);
    ck_assert_int_eq(member_integer(summary, "patch_count"), 2);
    const json_t *largest = json_array_get(json_object_get(summary, "patches"), 0);
    ck_assert_double_eq(member_number(largest, "min_z") + member_number(largest, "depth"), 400);
    ck_assert_str_eq(member_text(largest, "near"), "Old Mill");

    png_image image = {.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_file(&image, test_path("heat.PNG")));
    ck_assert_int_eq(image.height, member_integer(summary, "rows"));
    png_image_free(&image);

    ASSERT_DOES(REMOTE(&daemon, mint(&daemon, "support", "desk"), "heatmap", "--scene=field",
                       "--format=csv", "-o", test_path("heat.txt")),
                "Unvisited patches  1");
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_vast_scene_is_coarser_and_still_fits_a_spreadsheet)
{
    struct test_daemon daemon = start_walked();
    walk_row(&daemon, "vast", 5, 100);
    const json_t *summary = FOGCTL_JSON(&daemon, "heatmap", "--scene=vast", "--crop=0,0,4096,4096",
                                        "-o", test_path("heat.csv"));
    ck_assert_int_eq(member_integer(summary, "step"), 4);
    ck_assert_int_eq(member_integer(summary, "row_step"), 8);
    ck_assert_int_eq(member_integer(summary, "most"), 1);
    ck_assert(strstr(test_read(test_path("heat.csv")), "\n8200,96,204,100,1,1\r") != NULL);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(mistakes_are_named_and_write_nothing)
{
    struct test_daemon daemon = desk_start(DESK_WORLD);
    const char *path = test_path("heat.png");
    ASSERT_MISUSED(HEATMAP(&daemon, "-o", test_path("heat.jpg")), "or pass --format");
    ASSERT_MISUSED(HEATMAP(&daemon, "-o", path, "--format=raw"), "png or csv");
    ASSERT_MISUSED(HEATMAP(&daemon, "-o", "-", "--scale=2"), "at most 1");
    ASSERT_REFUSES(HEATMAP(&daemon, "-o", path, "--floor=1"), "no floor 1");
    ASSERT_REFUSES(HEATMAP(&daemon, "-o", path, "--crop=2000,0,5,5"), "misses the scene");
    ASSERT_REFUSES(HEATMAP(&daemon, "-o", path, "--scale=1000"), "lower the scale");
    ck_assert_int_ne(access(path, F_OK), 0);
    ASSERT_DOES(HEATMAP(&daemon, "-o", path, "--scale=0.5"), "100.00%");
    daemon_stop(&daemon);
}
END_TEST

TEST_MAIN(the_table_has_a_row_for_each_cell_or_square, the_summary_names_what_nobody_visits,
          a_vast_scene_is_coarser_and_still_fits_a_spreadsheet,
          mistakes_are_named_and_write_nothing)
