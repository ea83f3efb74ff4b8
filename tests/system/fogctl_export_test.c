#include <glob.h>
#include <png.h>
#include <stdlib.h>

#include "formats/file.h"
#include "render/shade.h"
#include "support/daemon.h"
#include "support/test.h"

enum {
    CELLS_X = 250,
    CELLS_Z = 200,
    CELLS = CELLS_X * CELLS_Z,
};

#define EXPORT(daemon, character, format, path)                                                    \
    FOGCTL(daemon, "export", character, "--scene", "field", "--format", format, "-o", path)

static struct test_daemon start_patrolled(void)
{
    struct test_daemon daemon = daemon_start(
        "[scene field]\nmin_x = -500\nmin_z = -500\nwidth = 1000\ndepth = 800\ncell_size = 4\n");
    FOGCTL_JSON(&daemon, "ingest", "tests/fixtures/patrol.csv", "--scene", "field");
    return daemon;
}

static struct buffer read_bytes(const char *path)
{
    struct fog_error error;
    struct buffer bytes = {0};
    ASSERT_OK(file_read(path, SIZE_MAX / 2, &bytes, &error));
    return bytes;
}

static struct pixel *read_png(const char *path, uint32_t width, uint32_t height)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_file(&image, path));
    ck_assert(image.format == PNG_FORMAT_RGBA && image.width == width && image.height == height);
    struct pixel *pixels = calloc((size_t)width * height, sizeof *pixels);
    ck_assert(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    return pixels;
}

START_TEST(every_format_holds_the_same_map)
{
    struct test_daemon daemon = start_patrolled();
    EXPORT(&daemon, "1", "raw", test_path("raw"));
    EXPORT(&daemon, "1", "texture", test_path("texture"));
    EXPORT(&daemon, "1", "snapshot", test_path("snapshot"));
    const char *key = member_text(FOGCTL_JSON(&daemon, "status"), "public_key");
    daemon_stop(&daemon);

    struct buffer raw = read_bytes(test_path("raw"));
    ck_assert_uint_eq(raw.size, CELLS);
    ck_assert_int_eq(raw.data[150 * CELLS_X + 125], 0); /* At x = 2, z = 102. */
    struct pixel *texture = read_png(test_path("texture"), CELLS_X, CELLS_Z);
    int64_t coverage = 0;
    size_t wrong = 0;
    for (size_t i = 0; i < CELLS; i++) {
        const struct pixel *pixel = &texture[(CELLS_Z - 1 - i / CELLS_X) * CELLS_X + i % CELLS_X];
        wrong += memcmp(pixel, &(struct pixel){255, 255, 255, raw.data[i]}, sizeof *pixel) != 0;
        coverage += 255 - raw.data[i];
    }
    ck_assert_uint_eq(wrong, 0);

    const json_t *payload = FOGCTL_JSON(&daemon, "verify", test_path("snapshot"), "--key", key);
    ck_assert_str_eq(member_text(payload, "character"), "1");
    ck_assert_str_eq(member_text(payload, "scene"), "field");
    ck_assert_int_eq(member_integer(payload, "xp"), 200);
    ck_assert_int_eq(member_integer(payload, "coverage"), coverage);
    free(texture);
    buffer_free(&raw);
}
END_TEST

START_TEST(a_changed_snapshot_or_another_key_does_not_verify)
{
    struct test_daemon daemon = start_patrolled();
    const char *key = member_text(FOGCTL_JSON(&daemon, "status"), "public_key");
    const struct program piped =
        program_start(ARGUMENTS("fogctl", "--data", daemon.data, "export", "1", "--scene", "field",
                                "--format", "snapshot", "-o", "-"),
                      NULL);
    ck_assert_int_eq(program_finish(piped).exit_code, 0);
    daemon_stop(&daemon);
    ck_assert_int_eq(FOGCTL(&daemon, "verify", piped.out_path, "--key", key).exit_code, 0);
    const char *other_key = test_format("%064d", 1);
    ck_assert_int_eq(FOGCTL(&daemon, "verify", piped.out_path, "--key", other_key).exit_code, 1);

    struct fog_error error;
    struct buffer bytes = read_bytes(piped.out_path);
    bytes.data[bytes.size / 2] ^= 1;
    ASSERT_OK(file_replace(test_path("changed"), buffer_bytes(&bytes), &error));
    buffer_free(&bytes);
    const struct outcome outcome = FOGCTL(&daemon, "verify", test_path("changed"), "--key", key);
    ck_assert_int_eq(outcome.exit_code, 1);
    ASSERT_CONTAINS(outcome.err, "signature");
    ck_assert_str_eq(outcome.out, "");
}
END_TEST

START_TEST(a_failed_export_leaves_the_old_file)
{
    struct test_daemon daemon = start_patrolled();
    const char *path = test_write("map", "old");
    ASSERT_CONTAINS(EXPORT(&daemon, "3", "raw", path).err, "character 3");
    ASSERT_CONTAINS(EXPORT(&daemon, "1", "raw", test_path("no/map")).err, "No such file");
    const char *no_floor =
        FOGCTL(&daemon, "export", "1", "--scene=field", "--format=raw", "--floor=1", "-o", path)
            .err;
    ASSERT_CONTAINS(no_floor, "floor");

    /* Only in the shell: Check keeps a growing file of its own. */
    const char *script = "ulimit -f 1; exec \"$FOG_BUILD/fogctl\" \"$@\"";
    const char *const formats[] = {"raw", "minimap"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const struct outcome outcome =
            program_run(ARGUMENTS("/bin/sh", "-c", script, "sh", "--data", daemon.data, "export",
                                  "1", "--scene", "field", "--format", formats[i], "-o", path));
        ck_assert_int_eq(outcome.exit_code, 1);
        ASSERT_CONTAINS(outcome.err, "File too large");
    }
    ck_assert_str_eq(test_read(path), "old");
    glob_t drafts;
    ck_assert_int_eq(glob(test_path("map.*"), 0, NULL, &drafts), GLOB_NOMATCH);
    daemon_stop(&daemon);
}
END_TEST

TEST_MAIN(every_format_holds_the_same_map, a_changed_snapshot_or_another_key_does_not_verify,
          a_failed_export_leaves_the_old_file)
