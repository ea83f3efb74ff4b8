/* Recorded play from four games, through the daemon and back out. */
#include <math.h>
#include <stdlib.h>

#include "formats/file.h"
#include "formats/trace.h"
#include "support/daemon.h"
#include "support/test.h"

struct scene {
    int min_x;
    int min_z;
    int side;
    int cell_size;
    const char *rules;
};

static const struct scene CHERNARUS = {4000, 4000, 10000, 8, ""};
static const struct scene DOTA = {-200, -200, 400, 2, "max_speed = 20\nsight_radius = 8"};
static const struct scene TYRIA = {-1000, -1000, 2000, 4, "max_speed = 150"};
static const struct scene MIRAMAR = {0, 0, 8192, 8, "reveal_ceiling = 400\nsight_radius = 60"};

struct run {
    struct test_daemon daemon;
    struct scene scene;
    const json_t *summary;
    const char *character;
    ARRAY(struct trace_sample) path; /* That character's. */
    struct buffer cells;
};

static void read_path(struct run *run, const char *file)
{
    struct fog_error error;
    struct trace trace;
    ASSERT_OK(trace_open(&trace, file, &(struct trace_options){.character = 1}, &error));
    struct trace_sample *samples = run->path.items = calloc(trace.count, sizeof *samples);
    ASSERT_OK(trace_read(&trace, 0, trace.count, samples, &error));
    for (size_t i = 0; i < trace.count; i++) {
        if (samples[i].character == strtoll(run->character, NULL, 10)) {
            samples[run->path.count++] = samples[i];
        }
    }
    trace_close(&trace);
}

/* The map, the signed snapshot and the ledger must tell one story. */
static void check_exports(struct run *run)
{
    struct fog_error error;
    const struct test_daemon *daemon = &run->daemon;
    FOGCTL_JSON(daemon, "export", run->character, "--scene=s", "--format=raw", "-o",
                test_path("raw"));
    ASSERT_OK(file_read(test_path("raw"), SIZE_MAX / 2, &run->cells, &error));
    int64_t coverage = 0;
    for (size_t i = 0; i < run->cells.size; i++) {
        coverage += 255 - run->cells.data[i];
    }
    const int64_t hectares = coverage * run->scene.cell_size * run->scene.cell_size / 255 / 10000;
    ck_assert_int_gt(hectares, 0);
    ck_assert_uint_eq(json_array_size(FOGCTL_JSON(daemon, "awards", run->character)),
                      (size_t)hectares);

    FOGCTL_JSON(daemon, "export", run->character, "--scene=s", "--format=snapshot", "-o",
                test_path("signed"));
    const char *key = member_text(FOGCTL_JSON(daemon, "status"), "public_key");
    const json_t *payload = FOGCTL_JSON(daemon, "verify", test_path("signed"), "--key", key);
    ck_assert_int_eq(member_integer(payload, "coverage"), coverage);
    ck_assert_int_eq(member_integer(payload, "xp"), hectares * 100);
}

/* False if the recording is not on this machine. */
static bool play(struct run *run, const char *name, struct scene scene, const char *character)
{
    const char *file = test_outside_data(test_format("traces/%s", name));
    if (file == NULL) {
        return false;
    }
    *run = (struct run){.scene = scene, .character = character};
    run->daemon = daemon_start(test_format(
        "[scene s]\nmin_x = %d\nmin_z = %d\nwidth = %d\ndepth = %d\ncell_size = %d\n%s\n",
        scene.min_x, scene.min_z, scene.side, scene.side, scene.cell_size, scene.rules));
    run->summary = FOGCTL_JSON(&run->daemon, "ingest", file, "--scene=s", "--character=1");
    read_path(run, file);
    check_exports(run);
    return true;
}

static void finish(struct run *run, int samples, int characters)
{
    ck_assert_int_eq(member_integer(run->summary, "samples"), samples);
    ck_assert_int_eq(member_integer(run->summary, "characters"), characters);
    daemon_stop(&run->daemon);
    free(run->path.items);
    buffer_free(&run->cells);
}

/* The fog some fraction of the way from one sample to the next; -1 outside the scene. */
static int fog_along(const struct run *run, size_t from, float fraction)
{
    const struct trace_sample *a = &run->path.items[from];
    const struct scene *scene = &run->scene;
    const float cell = (float)scene->cell_size;
    const int i = (int)floorf((a->x + (a[1].x - a->x) * fraction - (float)scene->min_x) / cell);
    const int j = (int)floorf((a->z + (a[1].z - a->z) * fraction - (float)scene->min_z) / cell);
    const int side = scene->side / scene->cell_size;
    return MIN_OF(i, j) < 0 || MAX_OF(i, j) >= side ? -1 : run->cells.data[j * side + i];
}

static float step_length(const struct run *run, size_t from)
{
    const struct trace_sample *a = &run->path.items[from];
    return hypotf(a[1].x - a->x, a[1].z - a->z);
}

/* Returns the metres covered by steps of up to `longest`, all of which must be clear. */
static float assert_corridor(const struct run *run, float longest)
{
    float metres = 0;
    size_t gaps = 0;
    for (size_t i = 0; i + 1 < run->path.count; i++) {
        if (step_length(run, i) <= longest) {
            metres += step_length(run, i);
            gaps += fog_along(run, i, 0) != 0 || fog_along(run, i, 0.5F) != 0;
        }
    }
    ck_assert_uint_eq(gaps, 0);
    return metres;
}

static void play_arma(const char *name, int samples, int characters)
{
    struct run run;
    if (!play(&run, name, CHERNARUS, "1")) {
        return;
    }
    ck_assert_float_gt(assert_corridor(&run, 60), 2000);
    size_t jump = 0;
    for (size_t i = 0; i + 1 < run.path.count; i++) {
        jump = step_length(&run, i) > step_length(&run, jump) ? i : jump;
    }
    ck_assert_float_gt(step_length(&run, jump), 8000);
    for (int percent = 2; percent <= 70; percent++) {
        ck_assert_int_eq(fog_along(&run, jump, (float)percent / 100), 255);
    }
    ck_assert_int_eq(member_integer(run.summary, "outside"), 0);
    finish(&run, samples, characters);
}

START_TEST(armas_truck_leaves_a_corridor_and_its_teleport_none)
{
    play_arma("arma3/chernarus_players.csv", 14452, 7);
    play_arma("arma3/chernarus_players_and_ai.csv", 32379, 47);
}
END_TEST

START_TEST(dotas_short_teleports_need_a_low_max_speed)
{
    struct scene lax_scene = DOTA;
    lax_scene.rules = "max_speed = 120\nsight_radius = 8";
    struct run strict;
    struct run lax;
    if (!play(&strict, "dota2/match.csv", DOTA, "1") ||
        !play(&lax, "dota2/match.csv", lax_scene, "1")) {
        return;
    }
    ck_assert_float_gt(assert_corridor(&strict, 20), 10000);
    size_t spared = 0;
    for (size_t i = 0; i < strict.cells.size; i++) {
        spared += strict.cells.data[i] == 255 && lax.cells.data[i] == 0;
    }
    ck_assert_uint_gt(spared, 0);
    finish(&strict, 33483, 10);
    finish(&lax, 33483, 10);
}
END_TEST

START_TEST(a_stuttering_logger_still_draws_the_whole_course)
{
    struct run run;
    if (play(&run, "gw2/diessa_beetle.csv", TYRIA, "1")) {
        ck_assert_float_gt(assert_corridor(&run, 10), 1000);
        finish(&run, 32850, 10);
    }
    if (play(&run, "gw2/raw_EVENT_Dragon_Bash_67577.csv", TYRIA, "1")) {
        ck_assert_str_eq(member_text(run.summary, "order"), "as_written");
        ck_assert_float_gt(assert_corridor(&run, 10), 1000);
        finish(&run, 2156, 1);
    }
}
END_TEST

START_TEST(pubgs_plane_reveals_nothing_above_the_ceiling)
{
    struct run run;
    if (!play(&run, "pubg/miramar.csv", MIRAMAR, "1")) {
        return;
    }
    size_t in_plane = 0;
    for (size_t i = 0; i + 1 < run.path.count; i++) {
        const int fog = fog_along(&run, i, 0);
        if (fog >= 0 && run.path.items[i].y > 1500) {
            ck_assert_int_eq(fog, 255);
            in_plane++;
        } else if (fog >= 0 && run.path.items[i].y <= 400) {
            ck_assert_int_eq(fog, 0);
        }
    }
    ck_assert_uint_gt(in_plane, 0);
    ck_assert_int_gt(member_integer(run.summary, "outside"), 0); /* The plane starts out at sea. */
    finish(&run, 2069, 99);
}
END_TEST

TEST_MAIN(armas_truck_leaves_a_corridor_and_its_teleport_none,
          dotas_short_teleports_need_a_low_max_speed,
          a_stuttering_logger_still_draws_the_whole_course,
          pubgs_plane_reveals_nothing_above_the_ceiling)
