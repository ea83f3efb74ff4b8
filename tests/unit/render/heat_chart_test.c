#include "render/heat_chart.h"

#include <stdlib.h>

#include "base/random.h"
#include "support/test.h"

enum {
    COLUMNS = 12,
    ROWS = 7,
};

/* From the least Z. A digit is a count, and # a wall. */
static const char plan[ROWS][COLUMNS + 1] = {"000001111#00", "000001999#00", "000001111#11",
                                             "000001111111", "000001111111", "011111111111",
                                             "000000001111"};

struct example {
    uint32_t counts[ROWS * COLUMNS];
    uint8_t ground[ROWS * COLUMNS];
    struct heat_sheet sheet;
    struct heat_findings findings;
};

static void study(struct example *example, uint32_t step)
{
    struct fog_error error;
    for (size_t i = 0; i < COUNT_OF(example->counts); i++) {
        const char mark = plan[i / COLUMNS][i % COLUMNS];
        example->counts[i] = mark == '#' ? 50 : (uint32_t)(mark - '0');
        example->ground[i] = mark == '#' ? HEAT_SOLID : HEAT_EXPLORABLE;
    }
    example->sheet = (struct heat_sheet){
        lattice_over((struct cell_rect){0, 0, COLUMNS * step, ROWS * step}, step), example->counts,
        example->ground};
    ASSERT_OK(heat_sheet_study(&example->sheet, &example->findings, &error));
}

START_TEST(patches_are_of_explorable_ground_and_marked_where_deepest)
{
    struct example example;
    study(&example, 2);
    const struct heat_findings *findings = &example.findings;
    ck_assert(findings->least == 1 && findings->most == 9);
    ck_assert(findings->explorable == 324 && findings->unvisited == 152);
    ck_assert(findings->patch_total == 2 && findings->patch_count == 2);
    const struct remnant *patch = &findings->patches[0];
    ck_assert(patch->cells == 136 && patch->bounds.width == 16 && patch->bounds.depth == 14);
    ck_assert(patch->inside.x == 5 && patch->inside.z == 5);
}
END_TEST

START_TEST(a_blend_rounds_up_and_leaves_out_walls)
{
    struct example example;
    study(&example, 1);
    ck_assert_uint_eq(heat_sheet_blend(&example.sheet, (struct cell_rect){0, 0, 6, 1}).count, 1);
    ck_assert_uint_eq(heat_sheet_blend(&example.sheet, (struct cell_rect){9, 0, 9, 2}).count, 0);
    ck_assert_uint_eq(heat_sheet_blend(&example.sheet, (struct cell_rect){12, 0, 2, 2}).samples, 0);
}
END_TEST

static struct heat_chart chart_of(const struct example *example, struct extent extent, double scale)
{
    struct fog_error error;
    const struct geometry geometry = {-5, 1e6F, COLUMNS, ROWS, 1, COLUMNS, ROWS};
    struct heat_chart chart = {.sheet = &example->sheet,
                               .findings = &example->findings,
                               .title = "For\xc3\xaat \xe6\xa3\xae \xc3"};
    ASSERT_OK(frame_make(&chart.frame, &geometry, extent, scale, &error));
    heat_chart_arrange(&chart);
    return chart;
}

static bool cell_shows(const struct heat_chart *chart, int x, int z, struct pixel colour)
{
    struct pixel *row = calloc((size_t)chart->width, sizeof *row);
    ck_assert_ptr_nonnull(row);
    heat_chart_draw_row(chart, chart->map_top + 50 * (ROWS - z) - 1, row);
    const bool shows = memcmp(&row[chart->map_left + 50 * x + 3], &colour, sizeof colour) == 0;
    free(row);
    return shows;
}

START_TEST(cells_are_drawn_in_their_places_with_z_up)
{
    struct example example;
    study(&example, 1);
    const struct heat_chart chart = chart_of(&example, (struct extent){0, 0, COLUMNS, ROWS}, 50);
    ck_assert(cell_shows(&chart, 6, 1, chart.shades[HEAT_SHADES - 1]));
    ck_assert(cell_shows(&chart, 6, 5, chart.shades[0]));
    ck_assert(cell_shows(&chart, 9, 0, heat_inks.wall));
    ck_assert(cell_shows(&chart, 6, 6, heat_inks.unvisited) ||
              cell_shows(&chart, 6, 6, heat_inks.stripe));
    ck_assert_double_eq_tol(heat_chart_place(&chart, 3), 0.5, 1e-9);
}
END_TEST

START_TEST(any_crop_and_scale_fills_every_pixel_and_no_more)
{
    struct random random = {3};
    struct example example;
    study(&example, 1);
    for (int round = 0; round < 12; round++) {
        const struct extent extent = {
            random_between(&random, -3, 11), random_between(&random, -3, 6),
            random_between(&random, 3.1F, 15), random_between(&random, 3.1F, 9)};
        const struct heat_chart chart =
            chart_of(&example, extent, random_between(&random, 0.05F, round % 2 ? 1 : 20));
        bool is_opaque = true;
        for (int y = 0; y < chart.height; y++) {
            struct pixel *row = calloc((size_t)chart.width, sizeof *row);
            heat_chart_draw_row(&chart, y, row);
            for (int x = 0; x < chart.width; x++) {
                is_opaque &= row[x].alpha == UINT8_MAX;
            }
            free(row);
        }
        ck_assert(is_opaque);
    }
}
END_TEST

START_TEST(a_letter_of_several_bytes_is_one_letter)
{
    ck_assert_int_eq(lettering_width("For\xc3\xaat", 2), lettering_width("Foret", 2));
    ck_assert_int_eq(lettering_width("\xe6\xa3\xae", 2), lettering_width("\x7f", 2));
}
END_TEST

TEST_MAIN(patches_are_of_explorable_ground_and_marked_where_deepest,
          a_blend_rounds_up_and_leaves_out_walls, cells_are_drawn_in_their_places_with_z_up,
          any_crop_and_scale_fills_every_pixel_and_no_more, a_letter_of_several_bytes_is_one_letter)
