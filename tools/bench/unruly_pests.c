/* The ways to be a nuisance without breaking a rule. Players keep just under their rate. */
#include <stdio.h>

#include "base/array.h"
#include "base/random.h"
#include "bench/unruly.h"

static void ping(struct line *line, const struct pest *pest)
{
    for (int i = 0; i < (pest->dribbles ? 1 : 1000); i++) {
        LINE_SEND(line, Ping, ping, PING, .value = line->asked);
    }
}

static void call(struct line *line, const struct pest *pest)
{
    char own[64];
    snprintf(own, sizeof own, "{\"character\": %d}", FIRST_PLAYER + line->index);
    line_ask(line, pest->call, pest->is_player ? own : pest->arguments);
}

static void flood(struct line *line, const struct pest *pest)
{
    (void)pest;
    struct spot spots[2000];
    for (size_t i = 0; i < COUNT_OF(spots); i++) {
        const uint64_t lot = random_next(&(struct random){i});
        spots[i] = (struct spot){FIRST_PEST + (int64_t)COUNT_OF(spots) * line->index + (int64_t)i,
                                 (float)((lot + line->numbered / 1000) % BENCH_SIDE_METRES),
                                 (float)((lot >> 32) % BENCH_SIDE_METRES)};
    }
    line_report(line, "bench", 0, spots, COUNT_OF(spots));
}

/* To and fro, a little further down each time, so that there is always new ground. */
static void sweep(struct line *line, const struct pest *pest)
{
    const struct spot spot = {FIRST_PEST - 1 - line->index, line->numbered % 2 ? 100 : 2140,
                              (float)(100 + line->numbered % 2000)};
    line_report(line, pest->arguments, 256, &spot, 1);
}

/* The way round is longer than it may go, which only a whole search can show. */
static void cross_wall(struct line *line, const struct pest *pest)
{
    (void)pest;
    const struct spot spot = {FIRST_PLAYER + line->index,
                              (float)TOWN_SIDE / 2 + (line->asked == 0 ? -2.0F : 2.0F),
                              TOWN_SIDE - 100};
    line_report(line, "town", 0, &spot, 1);
}

static void take_snapshot(struct line *line, const struct pest *pest)
{
    LINE_SEND(line, Subscribe, subscribe, SUBSCRIBE, .id = (uint32_t)line->asked % 30 + 1,
              .character = pest->is_player ? FIRST_PLAYER + line->index : WANDERER, .scene = "huge",
              .once = true);
}

static void watch_crowd(struct line *line, const struct pest *pest)
{
    (void)pest;
    LINE_SEND(line, Watch, watch, WATCH, .id = (uint32_t)line->asked % 65000 + 1, .scene = "town",
              .group = CROWD, .with_effects = true);
}

static void swing_door(struct line *line, const struct pest *pest)
{
    (void)pest;
    LINE_COMMAND(line, SetDoor, set_door, SET_DOOR, .scene = "town", .id = "gate",
                 .open = line->asked % 2 == 0);
}

static void fill(struct line *line, const struct pest *pest)
{
    (void)pest;
    LINE_COMMAND(line, Fill, fill, FILL, .scene = "peaks", .layer = "smoke",
                 .value = line->asked % 2 ? 0.5F : 0.4F);
}

static void follow(struct line *line, const struct pest *pest)
{
    (void)pest;
    LINE_SEND(line, Follow, follow, FOLLOW, .cursor = "");
}

#define WHOLE_SKY                                                                                  \
    "{\"scene\": \"peaks\", \"x\": 0, \"z\": 0, \"width\": 2304, \"depth\": 2304, \"step\": 9, "   \
    "\"planes\": [\"light\", \"glow\", \"haze\", \"layer:smoke\"]}"

const struct pest pests[] = {
    {"dribble", "256 send a byte at a time", ping, 256, 20, .dribbles = true},
    {"deaf", "16 ask and never read", call, 16, .call = "positions",
     .arguments = "{\"scene\": \"town\"}", .never_reads = true},
    {"deaf-maps", "16 never read huge maps", take_snapshot, 16, 50, .never_reads = true},
    {"pings", "8 flood with pings", ping, .lines = 8},
    {"samples", "4 flood with samples", flood, .lines = 4},
    {"sweeps", "4 sweep 2,040 cells at radius 256", sweep, 4, .arguments = "huge"},
    {"peaks", "4 do so over terrain and smoke", sweep, 4, .arguments = "peaks"},
    {"snapshots", "4 ask for a huge map", take_snapshot, 4, .pause_ms = 50},
    {"watches", "4 watch a group of 5,000", watch_crowd, 4, .may_be_refused = true},
    {"doors", "1 swings a door in that crowd", swing_door, .lines = 1},
    {"fills", "1 fills 5,000,000 cells", fill, .lines = 1},
    {"cells", "4 call cells", call, 4, .call = "cells", .arguments = WHOLE_SKY},
    {"remaining", "4 call remaining on a huge map", call, 4, .call = "remaining",
     .arguments = "{\"scene\": \"huge\", \"character\": 1, \"limit\": 1000}"},
    {"positions", "4 call positions", call, 4, .call = "positions",
     .arguments = "{\"scene\": \"town\"}"},
    {"api", "8 get sight over HTTP", call, 8, .call = "/api/v1/sight",
     .arguments = "scene=peaks&x=1000&z=1000&y=60&radius=256", .is_http = true},
    {"awards", "4 call awards", call, 4, .call = "awards", .arguments = "{\"limit\": 1000}"},
    {"ledger", "4 follow from the start", follow, 4, .pause_ms = 20},
    {"player-maps", "16 players ask for a huge map", take_snapshot, 16, 510, .is_player = true},
    {"player-show", "16 players call show", call, 16, 510, .call = "show", .is_player = true},
    {"player-walls", "16 players step through a wall", cross_wall, 16, 6, .is_player = true,
     .may_be_refused = true},
    {0},
};
