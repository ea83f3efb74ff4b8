#include <sodium.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"
#include "system/support.h"
#include "wire/fow.h"

#define MOOR "[scene moor]\nwidth = 6000\ndepth = 6000\n"

struct noise {
    struct random random;
    uint32_t width;
    FILE *cells;
};

static void make_row(void *context, uint32_t z, uint8_t *cells)
{
    (void)z;
    struct noise *noise = context;
    for (uint32_t x = 0; x < noise->width; x++) {
        cells[x] = (uint8_t)random_below(&noise->random, 256);
    }
    fwrite(cells, 1, noise->width, noise->cells);
}

/* A square of noise, whose cells are also left in the file "expected". */
static const char *write_fow(const char *name, int64_t character, const char *scene, float side)
{
    struct fog_error error;
    struct fow fow = {character, .geometry = {.width = side, .depth = side, .cell_size = 4}};
    text_copy(fow.scene, sizeof fow.scene, scene);
    ASSERT_OK(geometry_complete(&fow.geometry, &error));
    struct noise noise = {
        {(uint64_t)character}, fow.geometry.cells_x, fopen(test_path("expected"), "wbe")};
    struct buffer file = {0};
    ASSERT_OK(fow_write(&fow, make_row, &noise, &file, &error));
    ASSERT_OK(file_replace(test_path(name), buffer_bytes(&file), &error));
    fclose(noise.cells);
    buffer_free(&file);
    return test_path(name);
}

static const char *hash_of(const char *path)
{
    uint8_t hash[crypto_hash_sha256_BYTES];
    char hex[17];
    struct buffer contents = bytes_of(path);
    crypto_hash_sha256(hash, contents.data, contents.size);
    buffer_free(&contents);
    return test_format("%s", sodium_bin2hex(hex, sizeof hex, hash, 8));
}

START_TEST(fishmmos_own_files_go_in_and_come_out_cell_for_cell)
{
    const char *folder = test_outside_data("fow");
    if (folder == NULL) {
        return;
    }
    static const struct {
        const char *character, *scene, *hash;
        int64_t coverage;
    } files[] = {{"42", "StartScene A", "dabb523a9d610d27", 763538},
                 {"9007199254740993", "Île du Nord", "c0fc14a32971c170", 2800604}};
    struct test_daemon daemon =
        daemon_start("[scene StartScene A]\nmin_x = -553.7\nmin_z = -491.2\nwidth = 1107.3\n"
                     "depth = 983.9\n[scene Île du Nord]\nwidth = 2000\ndepth = 2000\n");
    ASSERT_DOES(FOGCTL(&daemon, "import", folder), "Imported 2 files.");
    crash(&daemon);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *id = files[i].character;
        ck_assert_int_eq(scene_count(&daemon, id, "coverage"), files[i].coverage);
        const char *exported = export_to(&daemon, id, files[i].scene, "fow", "again.fow");
        FOGCTL_JSON(&daemon, "erase", id, "--yes");
        FOGCTL_JSON(&daemon, "import", exported);
        ck_assert_str_eq(hash_of(export_to(&daemon, id, files[i].scene, "raw", "raw")),
                         files[i].hash);
    }
    daemon_stop(&daemon);
}
END_TEST

START_TEST(an_import_reaches_an_online_character_as_given_ground_and_exports_again)
{
    struct test_daemon daemon = daemon_start(FIELD);
    struct game game = game_start(&daemon, NULL);
    WAIT_UNTIL(game_runs(&game) && game.map->is_loaded);
    const char *file = write_fow("save.bin", 1, "field", 1000);
    ASSERT_REFUSES(FOGCTL(&daemon, "import", file, "--character", "2"), "character 1, not 2");
    ASSERT_DOES(FOGCTL(&daemon, "import", file), "Imported 1 file.");
    const uint64_t coverage = (uint64_t)scene_count(&daemon, "1", "coverage");
    WAIT_UNTIL(game_runs(&game) && game.map->coverage == coverage);
    ck_assert_uint_eq(game.map->walked_coverage, 0);
    ck_assert_int_eq(xp_of(&daemon, 1), 0);
    assert_same_bytes(export_to(&daemon, "1", "field", "raw", "raw"), test_path("expected"));
    assert_same_bytes(export_to(&daemon, "1", "field", "fow", "again.fow"), file);
    game_stop(&game);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(each_bad_file_is_named_with_its_cause_and_the_others_go_in)
{
    struct test_daemon daemon = daemon_start("[scene yard]\nwidth = 40\ndepth = 40\n");
    mkdir(test_path("saves"), 0700);
    mkdir(test_path("empty"), 0700);
    for (int id = 1; id <= 150; id++) {
        mkdir(test_path(test_format("saves/%d", id)), 0700);
        write_fow(test_format("saves/%d/yard.%s", id, id == 9 ? "FOW" : "fow"), id, "yard", 40);
    }
    ck_assert_int_eq(symlink("..", test_path("saves/1/loop")), 0);
    test_write("saves/notes.txt", "not a map");
    test_write("saves/2/blank.fow", "");
    copy_of(write_fow("whole", 201, "yard", 40), "saves/3/damaged.fow", 70);
    write_fow("saves/98/wide.fow", 202, "yard", 80);
    write_fow("saves/99/lost.fow", 203, "atlantis", 40);

    const struct outcome outcome = FOGCTL(&daemon, "import", test_path("saves"), test_path("empty"),
                                          test_path("absent.fow"), "--json");
    ASSERT_REFUSES(outcome, "6 of 156 could not be imported");
    ASSERT_CONTAINS(outcome.out, "\"imported\": 150");
    const char *causes[][2] = {
        {"2/blank.fow: ", ".fow"},   {"3/damaged.fow: ", "damaged"},
        {"98/wide.fow: ", "80"},     {"99/lost.fow: ", "atlantis"},
        {"empty ", "holds no .fow"}, {"absent.fow: ", "No such file"},
    };
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        ASSERT_CONTAINS(outcome.err, causes[i][0]);
        const char *cause = strstr(outcome.err, causes[i][0]) + strlen(causes[i][0]);
        ASSERT_CONTAINS(test_format("%.*s", (int)strcspn(cause, "\n"), cause), causes[i][1]);
    }
    ck_assert_int_gt(scene_count(&daemon, "9", "coverage"), 0);
    ck_assert_int_gt(scene_count(&daemon, "99", "coverage"), 0);
    ASSERT_REFUSES(FOGCTL(&daemon, "show", "202"), "202");
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_map_too_large_for_a_frame_is_imported_and_restored_in_parts)
{
    struct test_daemon daemon = daemon_start(MOOR);
    struct stat about;
    ASSERT_DOES(FOGCTL(&daemon, "import", write_fow("big.fow", 1, "moor", 6000)), "1 file");
    const char *snapshot = export_to(&daemon, "1", "moor", "snapshot", "big.snapshot");
    ck_assert(stat(snapshot, &about) == 0 && about.st_size > 2L * LIMIT_FRAME_BYTES);
    FOGCTL_JSON(&daemon, "backup", test_path("backup"));
    const char *sources[] = {snapshot, test_path("backup")};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        FOGCTL_JSON(&daemon, "grant", "1", "--scene", "moor", "--all");
        FOGCTL_JSON(&daemon, "restore", sources[i], "--character", "1", "--yes");
        assert_same_bytes(export_to(&daemon, "1", "moor", "raw", "raw"), test_path("expected"));
    }
    ASSERT_REFUSES(FOGCTL(&daemon, "restore", copy_of(snapshot, "changed", 5000), "--yes"),
                   "signature");
    daemon_stop(&daemon);
}
END_TEST

TEST_MAIN(fishmmos_own_files_go_in_and_come_out_cell_for_cell,
          an_import_reaches_an_online_character_as_given_ground_and_exports_again,
          each_bad_file_is_named_with_its_cause_and_the_others_go_in,
          a_map_too_large_for_a_frame_is_imported_and_restored_in_parts)
