/* The field of view against its rule, on maps from real games. */
#include <glob.h>

#include "base/random.h"
#include "formats/wall_file.h"
#include "unit/sight/field_rule.h"

static void compare_from_open_cells(const struct geometry *geometry, const struct walls *walls)
{
    static const struct {
        uint32_t reach;
        int eyes;
    } ROUNDS[] = {{14, 60}, {64, 4}};
    struct random random = {1};
    for (size_t i = 0; i < COUNT_OF(ROUNDS); i++) {
        uint64_t seen = 0;
        for (int eyes = 0; eyes < ROUNDS[i].eyes;) {
            struct eye eye = {.reach_squared = ROUNDS[i].reach * ROUNDS[i].reach};
            eye.cell.x = random_below(&random, geometry->cells_x);
            eye.cell.z = random_below(&random, geometry->cells_z);
            if (!walls_have(walls, WALL_SOLID, eye.cell)) {
                seen += rule_compare(geometry, walls, eye);
                eyes++;
            }
        }
        ck_assert_uint_gt(seen, 4 * (uint64_t)ROUNDS[i].eyes);
    }
}

static void compare_on_file(const char *path, uint32_t scale)
{
    struct fog_error error;
    struct wall_map map = {0};
    ASSERT_OK(wall_file_read(path, NULL, &map, &error));
    const struct geometry geometry = rule_grid(map.width * scale, map.depth * scale);
    struct layout *layout = layout_create();
    ASSERT_OK(wall_map_place(&map, (struct wall_placement){.scale = scale}, &geometry, 0, layout,
                             &error));
    ck_assert(walls_are_within(layout->walls[0], geometry_rect(&geometry)));
    compare_from_open_cells(&geometry, layout->walls[0]);
    layout_release(layout);
    wall_map_free(&map);
}

static void compare_on_files(const char *pattern, uint32_t scale)
{
    const char *folder = test_outside_data("maps");
    if (folder == NULL) {
        return;
    }
    glob_t found;
    ck_assert_int_eq(glob(test_format("%s/%s", folder, pattern), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        compare_on_file(found.gl_pathv[i], scale);
    }
    globfree(&found);
}

START_TEST(moving_ai_maps_follow_the_rule)
{
    compare_on_files("movingai/*.map", 1);
}
END_TEST

START_TEST(tiled_maps_follow_the_rule)
{
    compare_on_files("*/*.tm[xj]", 1);
}
END_TEST

START_TEST(universal_vtt_maps_follow_the_rule)
{
    compare_on_files("*/*.dd2vtt", 1);
    compare_on_files("*/*.dd2vtt", 4);
}
END_TEST

TEST_MAIN(moving_ai_maps_follow_the_rule, tiled_maps_follow_the_rule,
          universal_vtt_maps_follow_the_rule)
