#include "render/shade.h"

#include "support/test.h"

START_TEST(a_texture_is_white_and_its_alpha_is_the_fog)
{
    for (int value = 0; value <= 255; value++) {
        const uint8_t fog = (uint8_t)value;
        struct pixel pixel;
        shade_row(&shading_texture, &fog, 1, 1, &pixel);
        ck_assert_mem_eq(&pixel, &((struct pixel){255, 255, 255, fog}), sizeof pixel);
    }
}
END_TEST

START_TEST(a_scaled_picture_repeats_each_cell)
{
    const uint8_t cells[] = {0, 128, 255};
    const struct pixel half = {130, 123, 108, 255};
    const struct pixel expected[] = {
        shading_picture.explored,   shading_picture.explored,   half, half,
        shading_picture.unexplored, shading_picture.unexplored,
    };
    struct pixel pixels[COUNT_OF(expected)];
    shade_row(&shading_picture, cells, COUNT_OF(cells), 2, pixels);
    ck_assert_mem_eq(pixels, expected, sizeof expected);
}
END_TEST

TEST_MAIN(a_texture_is_white_and_its_alpha_is_the_fog, a_scaled_picture_repeats_each_cell)
