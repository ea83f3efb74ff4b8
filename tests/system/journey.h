/* One seeded stream of samples that meets every rule, and a record of what a daemon made of it. */
#ifndef FOG_SYSTEM_JOURNEY_H
#define FOG_SYSTEM_JOURNEY_H

#include <inttypes.h>
#include <math.h>
#include <sodium.h>
#include <stdlib.h>

#include "base/random.h"
#include "support/peer.h"
#include "support/test.h"

#define JOURNEY_WORLD                                                                              \
    "[cartography]\naward_area = 3000\ntier_xp = 0, 500, 1500, 4000, 9000\n"                       \
    "[scene plain]\nwidth = 2000\ndepth = 2000\nreveal_ceiling = 50\n"                             \
    "[scene tower]\nmin_x = -3\nwidth = 701\ndepth = 650\ncell_size = 2.5\nfloor_heights = 5\n"

/* Keeps checkpoints, trims of the journal and evictions going all the time. */
#define JOURNEY_CRAMPED                                                                            \
    "[server]\nreplay_limit = 3e5\ncache_size = 1 MiB\ncheckpoint_after = 20 ms\n"                 \
    "unload_after = 50 ms\n" JOURNEY_WORLD

enum {
    JOURNEY_CHARACTERS = 96,
    JOURNEY_PARTY = 8, /* The characters on the move in one leg. */
    JOURNEY_LEG = 200, /* Samples in one scene and instance. */
    JOURNEY_SAMPLES = 120 * JOURNEY_LEG,
};

struct journey {
    struct peer_sample samples[JOURNEY_SAMPLES];
    const char *scenes[JOURNEY_SAMPLES / JOURNEY_LEG];
    uint64_t instances[JOURNEY_SAMPLES / JOURNEY_LEG];
};

static inline struct peer_sample journey_move(struct peer_sample *walker, struct random *random)
{
    walker->time_ms += 1000;
    walker->x = fmodf(walker->x + random_between(random, -5, 30) + 720, 720);
    walker->z = fmodf(walker->z + random_between(random, -20, 25) + 720, 720);
    walker->y = random_below(random, 40) == 0 ? 10 - walker->y : walker->y;
    struct peer_sample sample = *walker;
    const uint32_t oddity = random_below(random, 100);
    sample.flags = oddity < 3 ? (uint8_t)oddity : 0;
    sample.radius = oddity == 3 ? 70 : 0;
    sample.y = oddity == 4 ? 60 : sample.y;
    return sample;
}

static inline void journey_plan(struct journey *journey, uint64_t seed)
{
    struct random random = {seed};
    struct peer_sample walkers[JOURNEY_CHARACTERS];
    for (int i = 0; i < JOURNEY_CHARACTERS; i++) {
        walkers[i] = (struct peer_sample){.character = i + 1, .x = random_between(&random, 0, 700)};
    }
    for (size_t leg = 0; leg < COUNT_OF(journey->scenes); leg++) {
        journey->scenes[leg] = random_below(&random, 2) ? "plain" : "tower";
        journey->instances[leg] = random_below(&random, 2);
        const uint32_t leader = random_below(&random, JOURNEY_CHARACTERS);
        for (size_t i = 0; i < JOURNEY_LEG; i++) {
            journey->samples[leg * JOURNEY_LEG + i] =
                journey_move(&walkers[(leader + i % JOURNEY_PARTY) % JOURNEY_CHARACTERS], &random);
        }
    }
}

/* Sends from the peer's next number up to `last`, cut into batches by `cuts`, or else by legs. */
static inline void journey_send(const struct journey *journey, struct peer *peer, uint64_t last,
                                struct random *cuts)
{
    while (peer->next_number <= last) {
        const size_t at = peer->next_number - 1;
        const size_t wanted = cuts ? 1 + random_below(cuts, JOURNEY_LEG) : JOURNEY_LEG;
        const size_t room = MIN_OF(last - at, JOURNEY_LEG - at % JOURNEY_LEG);
        peer_report(peer, journey->scenes[at / JOURNEY_LEG], journey->instances[at / JOURNEY_LEG],
                    &journey->samples[at], MIN_OF(wanted, room));
    }
}

static inline void note_line(struct buffer *record, const char *line)
{
    buffer_append(record, line, strlen(line));
}

static inline void note_map(struct buffer *record, struct peer *peer, int64_t character,
                            const char *scene, uint32_t floor)
{
    struct snapshot map;
    PEER_SEND(peer, Subscribe, subscribe, SUBSCRIBE, .id = 1, .character = character,
              .scene = (char *)scene, .floor = floor, .once = true);
    peer_read_snapshot(peer, &map);

    struct grid *grid = grid_create(&map.geometry);
    ck_assert(tiles_merge(&map.planes[PLANE_WALKED], grid, 1, &(struct cell_rect){0}) == FOG_OK);
    const size_t size = (size_t)map.geometry.cells_x * map.geometry.cells_z;
    uint8_t *cells = malloc(size);
    ck_assert_ptr_nonnull(cells);
    memset(cells, CELL_UNEXPLORED, size);
    grid_overlay(grid, geometry_rect(&map.geometry), cells, map.geometry.cells_x);
    uint64_t hash;
    crypto_shorthash((uint8_t *)&hash, cells, size, (const uint8_t[crypto_shorthash_KEYBYTES]){0});
    note_line(record, test_format("map %" PRId64 " %s/%u: cells %" PRIx64 ", XP %" PRId64 "\n",
                                  character, scene, floor, hash, map.xp));
    free(cells);
    grid_destroy(grid);
    snapshot_free(&map);
}

static inline void note_ledger(struct buffer *record, struct peer *peer)
{
    const Fog__Awards *page;
    peer_follow(peer, "");
    do {
        page = PEER_EXPECT(peer, AWARDS)->awards;
        ck_assert_ptr_null(page->error);
        for (size_t i = 0; i < page->n_awards; i++) {
            const Fog__Award *award = page->awards[i];
            note_line(record,
                      test_format("award %s to %" PRId64 ": %" PRId64 " of %" PRId64
                                  ", tier %u, %s/%" PRIu64 "/%u at %" PRId64 " ms (%a, %a, %a)\n",
                                  award->id, award->character, award->xp, award->total_xp,
                                  award->tier, award->scene, award->instance, award->floor,
                                  award->time_ms, award->x, award->y, award->z));
        }
    } while (!page->caught_up);
}

/* A line for every award and every map. */
static inline const char *journey_record(const struct test_daemon *daemon)
{
    struct buffer record = {0};
    struct peer *peer = peer_open(daemon, NULL, NULL);
    note_ledger(&record, peer);
    for (int64_t character = 1; character <= JOURNEY_CHARACTERS; character++) {
        note_map(&record, peer, character, "plain", 0);
        note_map(&record, peer, character, "tower", 0);
        note_map(&record, peer, character, "tower", 1);
    }
    peer_close(peer);
    const char *text = test_format("%.*s", (int)record.size, (const char *)record.data);
    buffer_free(&record);
    return text;
}

/* What a daemon with default settings, left in peace, makes of the samples up to `last`. */
static inline const char *journey_undisturbed(const struct journey *journey, uint64_t last)
{
    struct test_daemon daemon = daemon_start(JOURNEY_WORLD);
    struct peer *peer = peer_open(&daemon, NULL, "zone");
    journey_send(journey, peer, last, NULL);
    peer_await_acks(peer);
    peer_close(peer);
    const char *record = journey_record(&daemon);
    daemon_stop(&daemon);
    return record;
}

static inline void journey_compare(const char *found, const char *expected)
{
    size_t line = 0;
    for (size_t at = 0; found[at] == expected[at]; at++) {
        if (found[at] == '\0') {
            return;
        }
        line = found[at] == '\n' ? at + 1 : line;
    }
    ck_abort_msg("found\n%.300s\nin place of\n%.300s", found + line, expected + line);
}

#endif
