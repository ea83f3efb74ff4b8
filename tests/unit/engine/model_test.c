/* However a script is cut, delayed, evicted and crashed, it ends as a plain dense model does. */
#include "engine/orders.h"
#include "store/store.h"
#include "support/rig.h"
#include "unit/grid/model.h"

enum {
    SEEDS = 12,
    COMMANDS = 600,
    CHARACTERS = 6,
    MAPS = 3, /* The field, then the tower's two floors. */
};

static const char *const stream_names[] = {"a", "b"};

struct command {
    int stream;
    uint64_t number;
    uint32_t scene;
    uint64_t instance;
    bool is_leave;
    struct sample sample;
};

struct explorer {
    struct model maps[MAPS];
    uint64_t coverage[2];
    uint64_t awards[2];
    int64_t xp;
    const struct command *last;
    int lost_by; /* A stream, or -1. */
    bool is_unbroken;
};

struct expected {
    struct explorer explorers[CHARACTERS];
    ARRAY(struct award) ledger;
    uint64_t samples;
    uint64_t refused;
};

static bool one_in(struct random *random, uint32_t count)
{
    return random_below(random, count) == 0;
}

static void write_script(struct random *random, struct command *script)
{
    struct sample at[CHARACTERS] = {0};
    uint64_t numbers[2] = {0};
    struct command run = {.scene = FIELD};
    for (size_t i = 0; i < COMMANDS; i++) {
        run.stream ^= one_in(random, 40);
        run.scene = one_in(random, 40) ? FIELD + TOWER - run.scene : run.scene;
        run.instance ^= one_in(random, 80);
        const uint32_t who = random_below(random, CHARACTERS);
        struct sample *sample = &at[who];
        const bool jumps = one_in(random, 10);
        sample->character = who + 1;
        sample->time_ms += (int64_t)random_below(random, 7000) - 1500;
        sample->x = random_between(random, -30, jumps ? 330 : 30) + (jumps ? 0 : sample->x);
        sample->z = random_between(random, -30, jumps ? 280 : 30) + (jumps ? 0 : sample->z);
        sample->y = one_in(random, 8) ? random_between(random, -20, 20) : sample->y;
        script[i] = run;
        script[i].number = ++numbers[run.stream];
        script[i].is_leave = one_in(random, 40);
        script[i].sample = *sample;
        script[i].sample.radius = one_in(random, 10) ? random_between(random, 1, 60) : 0;
        script[i].sample.flags = one_in(random, 15) ? (uint8_t)random_below(random, 4) : 0;
        script[i].sample.x = one_in(random, 60) ? NAN : sample->x;
    }
}

static int map_of(const struct command *command)
{
    return command->scene == FIELD ? 0 : 1 + (command->sample.y >= 10);
}

static bool is_joined(const struct command *from, const struct command *to)
{
    const double seconds = (double)(to->sample.time_ms - from->sample.time_ms) / 1000;
    const double step =
        hypot((double)to->sample.x - from->sample.x, (double)to->sample.z - from->sample.z);
    return from->stream == to->stream && from->instance == to->instance &&
           map_of(from) == map_of(to) && to->sample.flags == 0 && seconds > 0 && seconds <= 5 &&
           step <= 60 && hypot(step, (double)to->sample.y - from->sample.y) <= 20 * seconds;
}

static void model_draw(const struct rig *rig, struct expected *expected,
                       const struct command *command, const struct sample *from)
{
    const struct sample *to = &command->sample;
    struct explorer *explorer = &expected->explorers[to->character - 1];
    float radius = to->radius;
    for (int tier = 0; to->radius == 0 && tier < TIER_COUNT; tier++) {
        radius = explorer->xp >= rig->tiers.xp[tier] ? rig->tiers.radius[tier] : radius;
    }
    const uint32_t scene = command->scene - 1;
    explorer->coverage[scene] += model_reveal(
        &explorer->maps[map_of(command)], (struct stroke){from->x, from->z, to->x, to->z, radius});
    const uint64_t cell_area = command->scene == FIELD ? 16 : 4;
    while (explorer->awards[scene] < explorer->coverage[scene] * cell_area / 255 / 1000) {
        const struct award award = {.character = to->character,
                                    .ordinal = ++explorer->awards[scene],
                                    .total_xp = explorer->xp += 10,
                                    .place = {.scene = command->scene, .time_ms = to->time_ms}};
        ck_assert(ARRAY_PUSH(&expected->ledger, award));
    }
}

static void model_apply(const struct rig *rig, struct expected *expected,
                        const struct command *command)
{
    struct explorer *explorer = &expected->explorers[command->sample.character - 1];
    const struct command *last = explorer->last;
    if (command->is_leave) {
        explorer->is_unbroken &= last != NULL && last->stream != command->stream;
        return;
    }
    if (isnan(command->sample.x)) {
        expected->refused++;
        return;
    }
    expected->samples++;
    const bool is_blind = command->sample.flags & SAMPLE_BLIND;
    if (!is_blind) {
        const bool sweeps = last != NULL && explorer->is_unbroken && is_joined(last, command);
        model_draw(rig, expected, command, sweeps ? &last->sample : &command->sample);
    }
    if (last != NULL && last->stream != command->stream) {
        if (command->stream == explorer->lost_by &&
            command->sample.time_ms <= last->sample.time_ms) {
            return;
        }
        explorer->lost_by = last->stream;
    }
    explorer->last = command;
    explorer->is_unbroken = !is_blind;
}

static bool is_applied(struct rig *rig, const struct command *command)
{
    return command->number <= rig_stream(rig, stream_names[command->stream])->summary.tally.number;
}

/* Lets something happen, and says whether it was a crash. */
static bool disturb(struct rig *rig, struct random *random)
{
    if (one_in(random, 2)) {
        engine_flush(rig->engine);
    }
    if (rig->commit != NULL && one_in(random, 3)) {
        rig_finish_commit(rig);
    }
    if (rig->loads.count > 0 && one_in(random, 2)) {
        rig_finish_load(rig, random_below(random, (uint32_t)rig->loads.count));
    }
    if (one_in(random, 4)) {
        rig_tick(rig, random_below(random, 100));
    }
    ck_assert_str_eq(rig->engine->failure.message, "");
    if (!one_in(random, 150)) {
        return false;
    }
    if (rig->commit != NULL && one_in(random, 2)) {
        store_commit(&rig->writer, rig->commit); /* Written, but the engine never hears. */
    }
    rig_crash(rig);
    rig_start(rig);
    return true;
}

/* Sends some commands from `first` on. Returns how many, or 0 after a crash. */
static size_t send_some(struct rig *rig, struct random *random, const struct command *first,
                        size_t left)
{
    const char *stream = stream_names[first->stream];
    struct feed feed;
    feed_open(&feed, rig, first->scene, first->number);
    feed.batch.instance = first->instance;
    const size_t most = 1 + random_below(random, 40);
    for (const struct command *next = first;
         next < first + MIN_OF(left, most) && !next->is_leave && next->stream == first->stream &&
         next->scene == first->scene && next->instance == first->instance;
         next++) {
        feed_add(&feed, next->sample);
    }
    for (int tries = 0; tries < 100000; tries++) {
        if (disturb(rig, random)) {
            return 0;
        }
        if (first->is_leave && !rig_is_waiting(rig) &&
            (is_applied(rig, first) ||
             orders_apply(
                 rig->engine, rig_stream(rig, stream), first->number,
                 &(struct order){.kind = ORDER_LEAVE, .character = first->sample.character},
                 &rig->waiter, NULL) == APPLIED_ALL)) {
            return 1;
        }
        if (!first->is_leave &&
            rig_apply(rig, stream, &feed, 1 + random_below(random, 5000)) == APPLIED_ALL) {
            return feed.batch.count;
        }
    }
    ck_abort_msg("a batch is never finished");
    return 0;
}

static void play(struct rig *rig, struct random *random, const struct command *script)
{
    for (size_t at = 0; at < COMMANDS;) {
        const size_t sent = send_some(rig, random, &script[at], COMMANDS - at);
        at += sent;
        if (sent == 0) {
            for (at = 0; at < COMMANDS && is_applied(rig, &script[at]); at++) {
            }
            at -= random_below(random, (uint32_t)MIN_OF(at, 20) + 1); /* Acks that were lost. */
        }
    }
}

static void check_ledger(struct rig *rig, const struct expected *expected)
{
    struct query query = database_query(
        &rig->reader,
        "SELECT character, scene, ordinal, total_xp, time_ms FROM award ORDER BY position");
    for (size_t i = 0; i < expected->ledger.count; i++) {
        const struct award *award = &expected->ledger.items[i];
        ck_assert(query_next(&query));
        ck_assert_int_eq(query_integer(&query), award->character);
        ck_assert_uint_eq(query_small(&query), award->place.scene);
        ck_assert_uint_eq(query_unsigned(&query), award->ordinal);
        ck_assert_int_eq(query_integer(&query), award->total_xp);
        ck_assert_int_eq(query_integer(&query), award->place.time_ms);
    }
    ck_assert(!query_next(&query));
    ck_assert_int_eq(rig_ask(rig, "SELECT count(*) FROM award AS this WHERE previous != (SELECT"
                                  " ifnull(max(position), 0) FROM award WHERE character ="
                                  " this.character AND position < this.position)"),
                     0);
}

static void check_explorer(struct rig *rig, int64_t id, const struct explorer *explorer)
{
    for (uint32_t i = 0; i < MAPS; i++) {
        const uint32_t scene = i == 0 ? FIELD : TOWER;
        const struct character *character = rig_character(rig, id, scene, i / 2);
        const struct map *map = character_find_map(character, (struct map_key){scene, i / 2, 0});
        ck_assert_int_eq(character->summary.xp, explorer->xp);
        if (map != NULL) {
            assert_matches(map->planes[PLANE_WALKED], &explorer->maps[i]);
        } else {
            ck_assert_uint_eq(model_coverage(&explorer->maps[i]), 0);
        }
        free(explorer->maps[i].cells);
    }
}

static void run_seed(uint64_t seed, struct engine_counts *counts)
{
    const int64_t cache_sizes[] = {8, 20000, 60000, 1 << 30};
    struct random random = {seed};
    struct rig *rig = rig_create();
    rig->limits.cache_bytes = cache_sizes[seed % COUNT_OF(cache_sizes)];
    rig->limits.unload_after_ms = 1 + random_below(&random, 300);
    rig->limits.checkpoint_after_ms = random_below(&random, 2000);
    rig->limits.replay_limit_cells = 5000 + random_below(&random, 200000);
    struct command script[COMMANDS];
    write_script(&random, script);

    struct expected expected = {0};
    for (int who = 0; who < CHARACTERS; who++) {
        expected.explorers[who].lost_by = -1;
        for (int i = 0; i < MAPS; i++) {
            expected.explorers[who].maps[i] = model_create(&rig->plans[i > 0].geometry);
        }
    }
    for (size_t i = 0; i < COMMANDS; i++) {
        model_apply(rig, &expected, &script[i]);
    }

    play(rig_start(rig), &random, script);
    rig_settle(rig);
    rig_crash(rig);
    check_ledger(rig_start(rig), &expected);
    for (int who = 0; who < CHARACTERS; who++) {
        check_explorer(rig, who + 1, &expected.explorers[who]);
    }
    ck_assert_int_eq(rig_ask(rig, "SELECT sum(refused) FROM stream"), (int64_t)expected.refused);
    ck_assert_uint_eq(rig->counts.damaged_maps, 0);
    counts->evictions += rig->counts.evictions;
    counts->samples += rig->counts.samples - expected.samples; /* Those lost in crashes. */
    counts->stalls += rig->counts.stalls;
    free(expected.ledger.items);
    rig_destroy(rig);
}

START_TEST(any_order_of_events_gives_the_models_cells_and_ledger)
{
    struct engine_counts counts = {0};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        run_seed(seed, &counts);
    }
    ck_assert_uint_gt(counts.evictions, 100);
    ck_assert_uint_gt(counts.stalls, 100);
    ck_assert_uint_gt(counts.samples, 100);
}
END_TEST

TEST_MAIN(any_order_of_events_gives_the_models_cells_and_ledger)
