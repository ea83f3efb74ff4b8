/* Characters with an hour walked each: what they take to store, to load, to play on and to keep. */
#include <err.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/driver.h"
#include "bench/results.h"

#define CONFIG "sight_radius = 55\n"

enum {
    /* Sweeps join samples this far apart, so the hour's ground takes a fiftieth of the samples. */
    SECONDS_A_SAMPLE = 10,
    HOUR_STEPS = 3600 / SECONDS_A_SAMPLE,
    PLAY_HZ = 4,
    PLAY_SECONDS = 34, /* Long enough for checkpoint_after to save everyone once. */
    IDLE_SECONDS = 10,
};

static double ask(sqlite3 *database, const char *sql)
{
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(database, sql, -1, &statement, NULL) != SQLITE_OK ||
        sqlite3_step(statement) != SQLITE_ROW) {
        errx(EXIT_FAILURE, "cannot measure the database: %s", sqlite3_errmsg(database));
    }
    const double answer = sqlite3_column_double(statement, 0);
    sqlite3_finalize(statement);
    return answer;
}

/* In whole pages, so that indexes and the room that rows leave unused are counted. */
static void measure_disk(const struct bench *bench, const char *path)
{
    sqlite3 *database;
    if (sqlite3_open_v2(path, &database, SQLITE_OPEN_READONLY, NULL) != SQLITE_OK) {
        errx(EXIT_FAILURE, "cannot open %s: %s", path, sqlite3_errmsg(database));
    }
    const double used =
        ask(database, "SELECT (page_count - freelist_count) * page_size FROM"
                      " pragma_page_count, pragma_freelist_count, pragma_page_size");
    const double ledger =
        ask(database, "SELECT pgsize FROM dbstat('main', 1) WHERE name = 'award'");
    const double awards = ask(database, "SELECT count(*) FROM award");
    sqlite3_close(database);
    results_note(bench, (struct figure){"disk", "Disk a veteran, less its awards",
                                        (used - ledger) / BENCH_CHARACTERS / 1024, "KiB"});
    results_note(bench,
                 (struct figure){"ledger_row", "Disk a ledger row", ledger / awards, "bytes"});
    results_note(bench, (struct figure){"awards", "Ledger rows in the first hour",
                                        awards / BENCH_CHARACTERS, "each"});
}

static void drop_from_page_cache(const char *path)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED) != 0) {
        errx(EXIT_FAILURE, "cannot drop %s from the page cache", path);
    }
    close(file);
}

/* The seconds until one sample of each has been acknowledged. */
static double enter(const struct fogd *fogd, struct driver *driver)
{
    driver_connect(driver, fogd);
    return driver_run(driver, 1);
}

static void measure_play(const struct fogd *fogd, struct driver *driver)
{
    const struct bench *bench = fogd->bench;
    const double seconds = (double)bench_length(bench, PLAY_SECONDS);
    const double thousands = BENCH_CHARACTERS * PLAY_HZ * seconds / 1000;
    driver_set_walk(driver, PLAY_HZ, BENCH_SEED + 1);
    const struct usage before = fogd_usage(fogd);
    const double p99_ms = driver_pace(driver, BENCH_CHARACTERS * PLAY_HZ, seconds);
    const struct usage after = fogd_usage(fogd);
    const double cpu_seconds = after.cpu_seconds - before.cpu_seconds;
    results_note(bench, (struct figure){"source_cpu", "CPU for 1,000 positions, by a source",
                                        1000 * cpu_seconds / thousands, "ms"});
    printf("  10,000 veterans at %d Hz: %.2f of a core, ack p99 %.1f ms, %.0f checkpoints\n",
           PLAY_HZ, cpu_seconds / seconds, p99_ms, fogd_count(fogd, "checkpoints"));
    results_note(bench, (struct figure){
                            "source_writes", "Disk writes meanwhile",
                            (after.written_bytes - before.written_bytes) / seconds / 1e6, "MB/s"});
}

/* The last checkpoints are hurried, and the default is back before anything is measured. */
static void measure_idling(const struct fogd *fogd, struct driver *driver)
{
    const struct bench *bench = fogd->bench;
    fogd_reload(fogd, CONFIG "[server]\ncheckpoint_after = 1 s\n");
    while (fogd_count(fogd, "unsaved_characters") > 0) {
        driver_rest(driver, 0.2);
    }
    fogd_reload(fogd, CONFIG);
    driver_rest(driver, 1);

    const double seconds = (double)bench_length(bench, IDLE_SECONDS);
    const struct usage before = fogd_usage(fogd);
    driver_rest(driver, seconds);
    const struct usage after = fogd_usage(fogd);
    results_bound(bench,
                  (struct figure){"idle_cpu", "An idle daemon's CPU",
                                  100 * (after.cpu_seconds - before.cpu_seconds) / seconds,
                                  "% of a core"},
                  0.5);
    results_bound(bench,
                  (struct figure){"idle_writes", "An idle daemon's disk writes",
                                  after.written_bytes - before.written_bytes, "bytes"},
                  0);
    printf("  with %.0f characters loaded and a source connected\n",
           fogd_count(fogd, "loaded_characters"));
}

void bench_veterans(const struct bench *bench)
{
    struct fogd fogd;
    fogd_start(&fogd, bench, CONFIG);
    struct driver *driver = driver_create(&fogd, BENCH_CHARACTERS, 1.0 / SECONDS_A_SAMPLE);
    driver_run(driver, bench_length(bench, HOUR_STEPS) + 1);
    driver_disconnect(driver);
    fogd_start_afresh(&fogd);
    char path[PATH_MAX + 8];
    snprintf(path, sizeof path, "%s/fog.db", fogd.data);
    measure_disk(bench, path);

    results_bound(
        bench,
        (struct figure){"entry", "10,000 veterans entering at once", enter(&fogd, driver), "s"}, 5);
    results_note(bench, (struct figure){"memory", "Memory a veteran",
                                        fogd_usage(&fogd).resident_kib / BENCH_CHARACTERS, "KiB"});
    driver_disconnect(driver);
    fogd_start_afresh(&fogd);
    drop_from_page_cache(path);
    results_note(bench, (struct figure){"cold_entry", "Entering, with no page cache",
                                        enter(&fogd, driver), "s"});

    measure_play(&fogd, driver);
    measure_idling(&fogd, driver);
    driver_destroy(driver);
    fogd_discard(&fogd);
}
