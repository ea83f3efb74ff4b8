#include "render/shade.h"

#include "support/test.h"

START_TEST(a_texture_is_white_and_its_alpha_is_the_fog)
{
    for (int value = 0; value <= 255; value++) {
        const uint8_t fog = (uint8_t)value;
        struct pixel pixel;
        shade_texture_row(&fog, 1, &pixel);
        ck_assert_mem_eq(&pixel, &((struct pixel){255, 255, 255, fog}), sizeof pixel);
    }
}
END_TEST

TEST_MAIN(a_texture_is_white_and_its_alpha_is_the_fog)
