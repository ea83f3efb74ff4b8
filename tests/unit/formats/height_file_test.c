#include <png.h>
#include <stdlib.h>

#include "formats/height_file.h"
#include "support/test.h"

enum {
    SIDE = 9
};

static struct fog_error error;
static struct height_map map;

static enum fog_status load(const char *path)
{
    height_map_free(&map);
    return height_file_read(path, &map, &error);
}

static uint16_t slope(uint32_t x, uint32_t z)
{
    return (uint16_t)(1000 * x + 7000 * z);
}

/* With a gamma that would change every level but black if it were applied. */
static const char *write_slope(int depth, int colour_type, int interlace)
{
    const char *path = test_path("slope.PNG");
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, SIDE, SIDE, depth, colour_type, interlace, 0, 0);
    png_set_gAMA(png, info, 0.3);
    png_write_info(png, info);
    uint8_t pixels[SIDE][SIDE * 8];
    png_bytep rows[SIDE];
    const uint32_t level_bytes = (uint32_t)depth / 8;
    const uint32_t pixel_bytes = level_bytes * png_get_channels(png, info);
    for (uint32_t z = 0; z < SIDE; z++) {
        rows[z] = pixels[z];
        for (uint32_t i = 0; i < SIDE * pixel_bytes; i++) {
            rows[z][i] = (uint8_t)(slope(i / pixel_bytes, z) >> (i % level_bytes == 0 ? 8 : 0));
        }
    }
    png_write_image(png, rows);
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

static uint16_t sample(float side, bool is_flipped, uint32_t x, uint32_t z)
{
    struct geometry geometry = {.width = side, .depth = side, .cell_size = 1};
    ASSERT_OK(geometry_complete(&geometry, &error));
    struct terrain *terrain = terrain_create(&geometry, 0, 1);
    height_map_sample(&map, is_flipped, &geometry, terrain);
    const uint16_t level = terrain->levels[x + z * geometry.cells_x];
    free(terrain);
    return level;
}

START_TEST(every_form_of_grey_png_gives_its_raw_levels)
{
    static const int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGBA};
    for (int form = 0; form < 16; form++) {
        const int depth = form & 4 ? 8 : 16;
        ASSERT_OK(load(write_slope(depth, types[form % 4], form / 8)));
        for (uint32_t i = 0; i < SIDE * SIDE; i++) {
            const uint16_t level = slope(i % SIDE, i / SIDE);
            ck_assert_uint_eq(map.levels[i], depth == 16 ? level : (level >> 8) * 257U);
        }
    }
}
END_TEST

START_TEST(a_raw_file_is_a_little_endian_square)
{
    ASSERT_OK(load(test_write("h.raw", "\1\2\3\4\5\6\7\10")));
    const uint16_t expected[] = {0x201, 0x403, 0x605, 0x807};
    ck_assert_mem_eq(map.levels, expected, sizeof expected);
    ASSERT_FAILS(load(test_write("h.raw", "123456789")), FOG_INVALID, "a depth of 16 bits");
    ASSERT_FAILS(load(test_write("h.raw", "")), FOG_INVALID, "is 0 bytes");
    ASSERT_FAILS(load(test_write("h.png", "")), FOG_INVALID, "not a sound PNG");
    ASSERT_FAILS(load(test_write("h.exr", "")), FOG_INVALID, "not a .png, .raw or .r16");
}
END_TEST

START_TEST(a_map_of_another_size_is_stretched_corner_to_corner)
{
    ASSERT_OK(load(write_slope(16, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE)));
    ck_assert_uint_eq(sample(9, false, 2, 1), slope(2, 1));
    ck_assert_uint_eq(sample(9, true, 2, 1), slope(2, 7));
    ck_assert_uint_eq(sample(8, false, 2, 1), 2500 + 10500);
    ck_assert_uint_eq(sample(8, true, 2, 1), 2500 + 45500);
    ck_assert_uint_eq(sample(4, false, 3, 0), slope(7, 1));
    ck_assert_uint_eq(sample(16, false, 15, 0), 7750 + 1750);
    ck_assert_uint_eq(sample(2.1F, false, 2, 2), slope(8, 8));
}
END_TEST

START_TEST(pngsuite_reads_alike_interlaced_or_not)
{
    static const char *const greys[] = {"0g01", "0g02", "0g04", "0g08", "0g16", "4a08", "4a16"};
    const char *folder = test_outside_data("maps/pngsuite");
    for (size_t i = 0; folder != NULL && i < COUNT_OF(greys); i++) {
        uint16_t levels[32 * 32];
        ASSERT_OK(load(test_format("%s/basn%s.png", folder, greys[i])));
        memcpy(levels, map.levels, sizeof levels);
        ASSERT_OK(load(test_format("%s/basi%s.png", folder, greys[i])));
        ck_assert_mem_eq(map.levels, levels, sizeof levels);
    }
    if (folder != NULL) {
        ASSERT_FAILS(load(test_format("%s/basn3p08.png", folder)), FOG_INVALID, "has colours");
    }
}
END_TEST

TEST_MAIN(every_form_of_grey_png_gives_its_raw_levels, a_raw_file_is_a_little_endian_square,
          a_map_of_another_size_is_stretched_corner_to_corner,
          pngsuite_reads_alike_interlaced_or_not)
