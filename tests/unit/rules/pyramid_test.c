#include "rules/pyramid.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "support/test.h"

enum {
    WIDTH = 251,
    DEPTH = 199,
    PIXELS_A_CELL = 4,
};

/* Red is x and green is z, in pixels. Blue is a chequer of single pixels. */
static struct pyramid *make_chart(void)
{
    struct pyramid *pyramid = pyramid_create(WIDTH, DEPTH);
    ck_assert_ptr_nonnull(pyramid);
    pyramid->cells_x = (double)WIDTH / PIXELS_A_CELL;
    pyramid->cells_z = (double)DEPTH / PIXELS_A_CELL;
    for (size_t i = 0; i < (size_t)WIDTH * DEPTH; i++) {
        const uint8_t pixel[] = {(uint8_t)(i % WIDTH), (uint8_t)(i / WIDTH), i % 2 ? 200 : 0};
        memcpy(&pyramid->levels[0].rgb[3 * i], pixel, 3);
    }
    pyramid_complete(pyramid);
    return pyramid;
}

START_TEST(at_its_own_size_it_is_itself)
{
    struct pyramid *chart = make_chart();
    uint8_t rgb[WIDTH * DEPTH * 3];
    pyramid_draw(chart, &(struct pyramid_crop){0, 0, chart->cells_x, chart->cells_z, WIDTH, DEPTH},
                 rgb);
    ck_assert_int_eq(memcmp(rgb, chart->levels[0].rgb, sizeof rgb), 0);
    free(chart);
}
END_TEST

START_TEST(at_any_scale_things_stay_in_place_and_fine_detail_evens_out)
{
    struct pyramid *chart = make_chart();
    struct random random = {3};
    for (int i = 0; i < 2000; i++) {
        const double side = exp2f(random_between(&random, -5, 3));
        const double x = random_between(&random, 10, 40);
        const double z = random_between(&random, 10, 30);
        uint8_t rgb[3];
        pyramid_draw(chart, &(struct pyramid_crop){x - side / 2, z - side / 2, side, side, 1, 1},
                     rgb);
        const double tolerance = 1.5 + side * PIXELS_A_CELL / 16;
        ck_assert_double_eq_tol(rgb[0], x * PIXELS_A_CELL - 0.5, tolerance);
        ck_assert_double_eq_tol(rgb[1], z * PIXELS_A_CELL - 0.5, tolerance);
        ck_assert(side * PIXELS_A_CELL <= 2 || rgb[2] == 100);
    }
    free(chart);
}
END_TEST

START_TEST(far_outside_it_the_edge_is_repeated)
{
    struct pyramid *chart = make_chart();
    uint8_t rgb[3];
    pyramid_draw(chart, &(struct pyramid_crop){-3e38, 3e38, 1e-30, 1e-30, 1, 1}, rgb);
    ck_assert_mem_eq(rgb, ((uint8_t[]){0, DEPTH - 1, 0}), 3);
    pyramid_draw(chart, &(struct pyramid_crop){-3e38, 0, 3e38, 3e38, 1, 1}, rgb);
    ck_assert_mem_eq(rgb, chart->levels[chart->level_count - 1].rgb, 3);
    free(chart);
}
END_TEST

TEST_MAIN(at_its_own_size_it_is_itself, at_any_scale_things_stay_in_place_and_fine_detail_evens_out,
          far_outside_it_the_edge_is_repeated)
