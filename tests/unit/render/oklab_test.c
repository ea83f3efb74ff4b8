#include "render/oklab.h"

#include "support/test.h"

START_TEST(the_primaries_have_their_published_coordinates)
{
    const struct {
        struct pixel pixel;
        struct oklab colour;
    } known[] = {
        {{0, 0, 0, 255}, {0, 0, 0}},
        {{255, 255, 255, 255}, {1, 0, 0}},
        {{255, 0, 0, 255}, {0.62796F, 0.22486F, 0.12585F}},
        {{0, 255, 0, 255}, {0.86644F, -0.23389F, 0.17950F}},
        {{0, 0, 255, 255}, {0.45201F, -0.03246F, -0.31153F}},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        const struct oklab colour = oklab_from_pixel(known[i].pixel);
        ck_assert_float_eq_tol(colour.lightness, known[i].colour.lightness, 2e-5F);
        ck_assert_float_eq_tol(colour.a, known[i].colour.a, 2e-5F);
        ck_assert_float_eq_tol(colour.b, known[i].colour.b, 2e-5F);
    }
}
END_TEST

START_TEST(a_pixel_comes_back_unchanged)
{
    size_t wrong = 0;
    for (uint32_t rgb = 0; rgb < 1U << 24; rgb += 251) {
        const struct pixel pixel = {(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, 255};
        const struct pixel back = oklab_to_pixel(oklab_from_pixel(pixel));
        wrong += memcmp(&back, &pixel, sizeof pixel) != 0;
    }
    ck_assert_uint_eq(wrong, 0);
}
END_TEST

START_TEST(a_ramp_is_even_in_lightness_and_ends_at_its_ends)
{
    const struct oklab stops[] = {{0, 0, 0}, {1, 0, 0}};
    /* Lightness 0.5 is an eighth of white's light. Mixing sRGB's bytes would give 128. */
    ck_assert_int_eq(oklab_to_pixel(oklab_along(stops, 2, 0.5F)).green, 99);
    ck_assert_int_eq(oklab_to_pixel(oklab_along(stops, 2, -1)).green, 0);
    ck_assert_int_eq(oklab_to_pixel(oklab_along(stops, 2, 2)).green, 255);
}
END_TEST

TEST_MAIN(the_primaries_have_their_published_coordinates, a_pixel_comes_back_unchanged,
          a_ramp_is_even_in_lightness_and_ends_at_its_ends)
