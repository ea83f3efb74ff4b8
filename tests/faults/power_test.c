/* The power fails during a first start, commits, checkpoints and a stop. */
#include <unistd.h>

#include "faults/cabinet.h"
#include "faults/deeds.h"
#include "faults/disk.h"
#include "faults/trial.h"

enum {
    REPORTS = 96,
    STRIDE = 12,
};

struct life {
    struct cabinet *cabinet;
    struct game *game;
    uint64_t outcome;
    size_t started;
    const char *keys;
};

static void begin(struct life *life)
{
    disk_empty_folder(test_path("disk"));
    disk_record(test_path("disk"));
    life->game = cabinet_open(life->cabinet, test_path("disk/lib/data"));
    life->game->read_moment = disk_moment;
    life->started = disk_moment();
    life->keys = test_read(life->cabinet->context.folder.keys);
}

static void live(struct life *life)
{
    *life = (struct life){.cabinet = cabinet_create()};
    begin(life);
    game_play(life->game, REPORTS, STRIDE);
    life->outcome = game_audit(life->game);
    ck_assert_uint_gt(game_count(life->game, CLAIM_AWARD), 20);
    ck_assert_uint_gt(life->cabinet->service->engine->counts->checkpoints, GAME_CAST);
    cabinet_close(life->cabinet, false);
}

static void judge(void *context, size_t moment, const char *folder)
{
    const struct life *life = context;
    struct game *game = cabinet_open(life->cabinet, test_format("%s/lib/data", folder));
    game_recall(game, life->game, moment);
    REQUIRE(moment < life->started ||
                strcmp(test_read(life->cabinet->context.folder.keys), life->keys) == 0,
            "the keys have changed");
    game_audit(game);
    game_play(game, REPORTS, REPORTS);
    REQUIRE(game_audit(game) == life->outcome, "it ends unlike an undisturbed run");
    cabinet_finish(life->cabinet, game);
}

/* The first file to be removed is the rollback journal of the change to WAL. */
static void cut_with_hot_journal(struct life *life)
{
    size_t moment = 0;
    while (disk_deeds()->list.items[moment].kind != DEED_UNLINK) {
        moment++;
    }
    trial_name("power lost with a hot journal");
    disk_recover(moment, OUTAGE_KEEPS, 0, test_path("image"));
    ck_assert_int_eq(access(test_path("image/lib/data/fog.db-journal"), F_OK), 0);
    judge(life, moment, test_path("image"));
}

START_TEST(a_first_start_can_be_cut_anywhere)
{
    struct life life;
    live(&life);
    game_destroy(life.game);
    begin(&life);
    cabinet_close(life.cabinet, true);
    disk_try_outages(0, 24, judge, &life);
    cut_with_hot_journal(&life);
    game_destroy(life.game);
    cabinet_destroy(life.cabinet);
}
END_TEST

START_TEST(nothing_that_was_said_is_lost_with_the_power)
{
    struct life life;
    live(&life);
    disk_try_outages(life.started, 24, judge, &life);
    game_destroy(life.game);
    cabinet_destroy(life.cabinet);
}
END_TEST

/* What a failed sync leaves in the page cache reads as a commit, but is not on the disk. */
static void fail_and_then_lose_power(void (*spoil)(size_t moment))
{
    struct life life;
    live(&life);
    game_destroy(life.game);
    const size_t span = disk_moment() - life.started;
    const size_t step = trial_is_thorough() ? 3 : span / 5;
    int failures = 0;
    life.cabinet->on_failure = disk_mend;
    for (size_t offset = 0; offset < span; offset += step) {
        trial_name("the disk fails %zu moments after the start", offset);
        begin(&life);
        spoil(life.started + offset);
        for (uint64_t last = 0; last < REPORTS && life.cabinet->failures == 0;) {
            game_play(life.game, last += STRIDE, STRIDE);
        }
        failures += life.cabinet->failures;
        const size_t moment = disk_moment();
        cabinet_close(life.cabinet, true);
        disk_stop();
        disk_recover(moment, OUTAGE_DROPS, 0, test_path("image"));
        judge(&life, moment, test_path("image"));
        game_destroy(life.game);
    }
    ck_assert_int_ge(failures, 3);
    trial_report("%d failures", failures);
    cabinet_destroy(life.cabinet);
}

START_TEST(what_is_said_after_a_failed_sync_outlasts_the_power)
{
    fail_and_then_lose_power(disk_fail_syncs);
}
END_TEST

START_TEST(what_is_said_after_a_full_disk_outlasts_the_power)
{
    fail_and_then_lose_power(disk_fail_writes);
}
END_TEST

TEST_MAIN(a_first_start_can_be_cut_anywhere, nothing_that_was_said_is_lost_with_the_power,
          what_is_said_after_a_failed_sync_outlasts_the_power,
          what_is_said_after_a_full_disk_outlasts_the_power)
