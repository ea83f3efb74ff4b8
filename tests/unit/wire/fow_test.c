#include "wire/fow.h"

#include <stdio.h>

#include "support/test.h"

static struct fog_error error;
static const struct geometry SCENE = {-5, 7, 140, 74, 2, 70, 37};

static void stripes(void *context, uint32_t z, uint8_t *cells)
{
    (void)context;
    for (uint32_t x = 0; x < SCENE.cells_x; x++) {
        cells[x] = (uint8_t)(x * z);
    }
}

START_TEST(a_file_comes_back_and_any_damage_is_refused)
{
    struct fow fow = {.character = INT64_MAX, .geometry = SCENE};
    memset(fow.scene, 'a', LIMIT_NAME_BYTES);
    struct buffer file = {0};
    ASSERT_OK(fow_write(&fow, stripes, NULL, &file, &error));
    for (size_t i = 0; i < file.size; i++) {
        ck_assert_int_ne(fow_open((struct bytes){file.data, i}, &fow, &error), FOG_OK);
        file.data[i] ^= 1;
        ck_assert_int_ne(fow_open(buffer_bytes(&file), &fow, &error), FOG_OK);
        file.data[i] ^= 1;
    }
    ASSERT_OK(fow_open(buffer_bytes(&file), &fow, &error));
    struct grid *grid = fow_read_cells(&fow, &SCENE, &error);
    ck_assert_msg(grid != NULL, "%s", error.message);
    for (uint32_t i = 0; i < 70 * 37; i++) {
        ck_assert_uint_eq(grid_cell(grid, (struct cell){i % 70, i / 70}), i % 70 * (i / 70) % 256);
    }
    grid_destroy(grid);

    static const char *const causes[] = {"too many", "do not end", "too few"};
    fow.packed_cells.size--;
    for (uint32_t i = 0; i < COUNT_OF(causes); i++) {
        fow.geometry.cells_z = SCENE.cells_z - 1 + i;
        ck_assert_ptr_null(fow_read_cells(&fow, &fow.geometry, &error));
        ASSERT_CONTAINS(error.message, causes[i]);
    }
    ck_assert_ptr_null(fow_read_cells(&fow, &SCENE, &error));
    ASSERT_CONTAINS(error.message, "other bounds");
    buffer_free(&file);
}
END_TEST

START_TEST(files_written_by_dotnet_are_read)
{
    static const char *const names[] = {"fow/42.fow", "fow/9007199254740993.fow"};
    static const uint64_t coverages[] = {763538, 2800604};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = test_outside_data(names[i]);
        if (path == NULL) {
            return;
        }
        static uint8_t data[1 << 18];
        FILE *stream = fopen(path, "rb");
        const struct bytes file = {data, fread(data, 1, sizeof data, stream)};
        fclose(stream);
        struct fow fow;
        ASSERT_OK(fow_open(file, &fow, &error));
        struct grid *grid = fow_read_cells(&fow, &fow.geometry, &error);
        ck_assert_msg(grid != NULL, "%s", error.message);
        ck_assert_uint_eq(grid_coverage(grid), coverages[i]);
        grid_destroy(grid);
    }
}
END_TEST

TEST_MAIN(a_file_comes_back_and_any_damage_is_refused, files_written_by_dotnet_are_read)
