#include "support/rig.h"

#include <stdio.h>
#include <stdlib.h>

#include "engine/cache.h"
#include "rules/climate.h"
#include "store/catalogue.h"
#include "store/instances.h"
#include "store/recovery.h"
#include "store/schema.h"
#include "store/store.h"
#include "support/test.h"

enum {
    MOST_TRIES = 100
};

static void hold_commit(void *context, struct commit *commit)
{
    struct rig *rig = context;
    ck_assert_ptr_null(rig->commit);
    rig->commit = commit;
}

static void hold_load(void *context, struct load *load)
{
    struct rig *rig = context;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression) */
    ck_assert(ARRAY_PUSH(&rig->loads, load));
}

static void hold_roll(void *context, struct roll *roll)
{
    struct rig *rig = context;
    ck_assert_ptr_null(rig->roll);
    rig->roll = roll;
}

static void wake(struct waiter *waiter)
{
    (void)waiter; /* Being off the list is all that the source looks for. */
}

struct rig *rig_create(void)
{
    struct rig *rig = calloc(1, sizeof *rig);
    if (rig == NULL) {
        abort();
    }
    const struct scene_rules rules = {.award_area = 1000,
                                      .award_xp = 10,
                                      .sweep = true,
                                      .max_speed = 20,
                                      .max_gap_ms = 5000,
                                      .max_step = 60,
                                      .reveal_ceiling = 100,
                                      .floor_count = 1};
    *rig = (struct rig){
        .limits = {.cache_bytes = 1 << 30,
                   .unload_after_ms = 600000,
                   .checkpoint_after_ms = 60000,
                   .replay_limit_cells = 1 << 30,
                   .stream_expiry_ms = 86400000},
        .tiers = {.xp = {0, 50, 200, 500, 1000}, .radius = {12, 16, 20, 24, 28}},
        .plans = {{"field", {.width = 400, .depth = 300, .cell_size = 4}, rules},
                  {"tower", {.width = 96, .depth = 96, .cell_size = 2}, rules}},
        .now = {.wall_ms = 1700000000000, .steady_us = 1000000},
        .waiter.wake = wake,
    };
    rig->path = test_path(test_format("%p.db", (void *)rig));
    rig->plans[1].rules.floor_count = 2;
    rig->plans[1].rules.floor_heights[0] = 10;
    struct fog_error error;
    for (size_t i = 0; i < COUNT_OF(rig->plans); i++) {
        ASSERT_OK(geometry_complete(&rig->plans[i].geometry, &error));
    }
    return rig;
}

void rig_destroy(struct rig *rig)
{
    rig_crash(rig);
    free(rig->loads.items);
    for (size_t i = 0; i < COUNT_OF(rig->plans); i++) {
        atlas_release(rig->plans[i].rules.atlas);
        layout_release(rig->plans[i].rules.layout);
        climate_release(rig->plans[i].rules.climate);
    }
    remove(rig->path);
    free(rig);
}

enum fog_status rig_try_start(struct rig *rig, struct fog_error *error)
{
    struct engine *engine = rig->engine = engine_create();
    engine->ports = (struct engine_ports){rig, hold_commit, hold_load, hold_roll};
    engine->counts = &rig->counts;
    engine->now = rig->now;
    engine->limits = rig->limits;
    engine->world.kernel = kernel_available(0);
    engine->world.tiers = rig->tiers;
    if (schema_open(&rig->writer, rig->path, rig->now.wall_ms, error) != FOG_OK) {
        return error->status;
    }
    /* The crashes here are the process's, which no sync would change. */
    database_execute(&rig->writer, "PRAGMA synchronous = OFF");
    if (catalogue_write(&rig->writer, rig->plans, COUNT_OF(rig->plans), true, NULL, error) !=
            FOG_OK ||
        recovery_run(&rig->writer, engine, error) != FOG_OK) {
        return error->status;
    }
    for (size_t i = 0; i < COUNT_OF(rig->plans); i++) {
        scene_adopt_rules(engine->world.scenes.by_id.items[i], &rig->plans[i].rules);
        engine->world.scenes.by_id.items[i]->is_active = true;
    }
    if (instances_resume(&rig->writer, engine, error) != FOG_OK) {
        return error->status;
    }
    return database_open(&rig->reader, rig->path, DATABASE_READ, error);
}

struct rig *rig_start(struct rig *rig)
{
    struct fog_error error;
    ASSERT_OK(rig_try_start(rig, &error));
    return rig;
}

void rig_crash(struct rig *rig)
{
    const struct fog_error lost = {FOG_IO, "lost in a crash"};
    link_remove(&rig->waiter.link);
    if (rig->commit != NULL) {
        rig->commit->error = lost;
        rig->commit->job.finish(&rig->commit->job);
        rig->commit = NULL;
    }
    while (rig->loads.count > 0) {
        struct load *load = rig->loads.items[--rig->loads.count];
        load->error = lost;
        load->job.finish(&load->job);
    }
    if (rig->roll != NULL) {
        rig->roll->error = lost;
        rig->roll->job.finish(&rig->roll->job);
        rig->roll = NULL;
    }
    database_close(&rig->reader);
    database_close(&rig->writer);
    engine_destroy(rig->engine);
    rig->engine = NULL;
}

void rig_stop(struct rig *rig)
{
    rig->engine->is_stopping = true;
    rig_settle(rig);
    ck_assert(engine_is_at_rest(rig->engine));
    rig_crash(rig);
}

void rig_finish_commit(struct rig *rig)
{
    struct commit *commit = rig->commit;
    rig->commit = NULL;
    store_commit(&rig->writer, commit);
    commit->job.finish(&commit->job);
}

void rig_finish_load(struct rig *rig, size_t index)
{
    struct load *load = rig->loads.items[index];
    rig->loads.items[index] = rig->loads.items[--rig->loads.count];
    store_load(&rig->reader, load);
    load->job.finish(&load->job);
}

void rig_finish_roll(struct rig *rig)
{
    struct roll *roll = rig->roll;
    rig->roll = NULL;
    store_read_roll(&rig->reader, roll);
    roll->job.finish(&roll->job);
}

bool rig_settle(struct rig *rig)
{
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        engine_flush(rig->engine);
        if (rig->commit == NULL && rig->loads.count == 0) {
            ck_assert_str_eq(rig->engine->failure.message, "");
            return tries > 0;
        }
        if (rig->commit != NULL) {
            rig_finish_commit(rig);
        }
        while (rig->loads.count > 0) {
            rig_finish_load(rig, 0);
        }
    }
    ck_abort_msg("the engine never stops committing");
    return true;
}

void rig_tick(struct rig *rig, int64_t elapsed_ms)
{
    rig->now.wall_ms += elapsed_ms;
    rig->now.steady_us += elapsed_ms * 1000;
    rig->engine->now = rig->now;
    engine_tick(rig->engine);
}

bool rig_is_waiting(const struct rig *rig)
{
    return link_is_listed(&rig->waiter.link);
}

void rig_wait(struct rig *rig)
{
    for (int tries = 0; rig_is_waiting(rig); tries++) {
        ck_assert_msg(tries < MOST_TRIES, "the source is never woken");
        if (!rig_settle(rig)) {
            rig_tick(rig, 1000);
        }
    }
}

struct stream *rig_stream(struct rig *rig, const char *name)
{
    struct stream *stream = streams_find(rig->engine, "game", name);
    return stream ? stream : streams_create(rig->engine, "game", name, NULL);
}

void feed_open(struct feed *feed, const struct rig *rig, uint32_t scene, uint64_t first_number)
{
    feed->batch = (struct batch){
        .scene = scenes_get(&rig->engine->world.scenes, scene),
        .first_number = first_number,
        .character = feed->character,
        .time_ms = feed->time_ms,
        .x = feed->x,
        .y = feed->y,
        .z = feed->z,
        .radius = feed->radius,
        .flags = feed->flags,
    };
}

void feed_add(struct feed *feed, struct sample sample)
{
    const size_t i = feed->batch.count++;
    feed->character[i] = sample.character;
    feed->time_ms[i] = sample.time_ms;
    feed->x[i] = sample.x;
    feed->y[i] = sample.y;
    feed->z[i] = sample.z;
    feed->radius[i] = sample.radius;
    feed->flags[i] = sample.flags;
}

enum applied rig_apply(struct rig *rig, const char *stream, struct feed *feed, int64_t budget)
{
    struct fog_error error;
    return rig_is_waiting(rig) ? APPLIED_WAITING
                               : apply_batch(rig->engine, rig_stream(rig, stream), &feed->batch,
                                             &budget, &rig->waiter, &error);
}

void rig_send(struct rig *rig, const char *stream, uint32_t scene, struct sample sample)
{
    struct feed feed;
    feed_open(&feed, rig, scene, rig_stream(rig, stream)->summary.tally.number + 1);
    feed_add(&feed, sample);
    for (int tries = 0; rig_apply(rig, stream, &feed, INT64_MAX) != APPLIED_ALL; tries++) {
        ck_assert_msg(tries < MOST_TRIES, "the sample is never applied");
        rig_wait(rig);
    }
}

void rig_order(struct rig *rig, struct order order)
{
    struct stream *stream = rig_stream(rig, "a");
    const uint64_t number = stream->summary.tally.number + 1;
    struct fog_error error;
    enum applied applied;
    for (int tries = 0; (applied = orders_apply(rig->engine, stream, number, &order, &rig->waiter,
                                                &error)) == APPLIED_WAITING;
         tries++) {
        ck_assert_msg(tries < MOST_TRIES, "the command is never applied");
        rig_wait(rig);
    }
    ck_assert_msg(applied == APPLIED_ALL, "%s", error.message);
}

void rig_sweep(struct rig *rig)
{
    for (int tries = 0; rig->engine->wipes.count > 0; tries++) {
        ck_assert_msg(tries < 100 * MOST_TRIES, "the sweep never ends");
        const bool is_busy = engine_work(rig->engine);
        if (rig->roll != NULL) {
            rig_finish_roll(rig);
        } else if (!rig_settle(rig) && !is_busy) {
            rig_tick(rig, 100);
        }
    }
    rig_settle(rig);
}

const struct scene *rig_scene(const struct rig *rig, uint32_t scene)
{
    return scenes_get(&rig->engine->world.scenes, scene);
}

void rig_walk(struct rig *rig, int64_t character, float z)
{
    for (int64_t second = 0; second < 40; second++) {
        rig_send(rig, "a", FIELD,
                 (struct sample){character, second * 1000, (float)second * 10, 0, z, 20, 0});
    }
}

struct character *rig_character(struct rig *rig, int64_t id, uint32_t scene, uint32_t floor)
{
    struct character *character;
    for (int tries = 0;
         !(character = cache_get(rig->engine, id, (struct map_key){scene, floor, 0}, &rig->waiter));
         tries++) {
        ck_assert_msg(tries < MOST_TRIES, "the character is never loaded");
        rig_wait(rig);
    }
    return character;
}

uint64_t rig_coverage(struct rig *rig, int64_t id, uint32_t scene, uint32_t floor)
{
    const struct map *map =
        character_find_map(rig_character(rig, id, scene, floor), (struct map_key){scene, floor, 0});
    return map ? grid_coverage(map->planes[PLANE_WALKED]) : 0;
}

int64_t rig_ask(const struct rig *rig, const char *sql)
{
    struct database database;
    struct fog_error error;
    ASSERT_OK(database_open(&database, rig->path, DATABASE_READ, &error));
    const int64_t value = database_read_integer(&database, sql);
    ASSERT_OK(database_end(&database, &error));
    database_close(&database);
    return value;
}

void rig_tamper(const struct rig *rig, const char *sql)
{
    struct database database;
    struct fog_error error;
    ASSERT_OK(database_open(&database, rig->path, DATABASE_WRITE, &error));
    database_execute(&database, sql);
    ASSERT_OK(database_end(&database, &error));
    database_close(&database);
}
