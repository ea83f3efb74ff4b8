/* The ways to be a nuisance without breaking a rule. Players keep just under their rate. */
#include <stdio.h>

#include "base/array.h"
#include "base/random.h"
#include "bench/unruly.h"

static void ping(struct cord *cord, const struct pest *pest)
{
    for (int i = 0; i < (pest->dribbles ? 1 : 1000); i++) {
        CORD_SEND(cord, Ping, ping, PING, .value = cord->asked);
    }
}

static void call(struct cord *cord, const struct pest *pest)
{
    char own[64];
    snprintf(own, sizeof own, "{\"character\": %d}", FIRST_PLAYER + cord->index);
    cord_ask(cord, pest->call, pest->is_player ? own : pest->arguments);
}

static void flood(struct cord *cord, const struct pest *pest)
{
    (void)pest;
    struct spot spots[2000];
    for (size_t i = 0; i < COUNT_OF(spots); i++) {
        const uint64_t lot = random_next(&(struct random){i});
        spots[i] = (struct spot){FIRST_PEST + (int64_t)COUNT_OF(spots) * cord->index + (int64_t)i,
                                 (float)((lot + cord->numbered / 1000) % BENCH_SIDE_METRES),
                                 (float)((lot >> 32) % BENCH_SIDE_METRES)};
    }
    cord_report(cord, "bench", 0, spots, COUNT_OF(spots));
}

/* To and fro, a little further down each time, so that there is always new ground. */
static void sweep(struct cord *cord, const struct pest *pest)
{
    const struct spot spot = {FIRST_PEST - 1 - cord->index, cord->numbered % 2 ? 100 : 2140,
                              (float)(100 + cord->numbered % 2000)};
    cord_report(cord, pest->arguments, 256, &spot, 1);
}

/* The way round is longer than it may go, which only a whole search can show. */
static void cross_wall(struct cord *cord, const struct pest *pest)
{
    (void)pest;
    const struct spot spot = {FIRST_PLAYER + cord->index,
                              (float)TOWN_SIDE / 2 + (cord->asked == 0 ? -2.0F : 2.0F),
                              TOWN_SIDE - 100};
    cord_report(cord, "town", 0, &spot, 1);
}

static void take_snapshot(struct cord *cord, const struct pest *pest)
{
    CORD_SEND(cord, Subscribe, subscribe, SUBSCRIBE, .id = (uint32_t)cord->asked % 30 + 1,
              .character = pest->is_player ? FIRST_PLAYER + cord->index : WANDERER, .scene = "huge",
              .once = true);
}

static void watch_crowd(struct cord *cord, const struct pest *pest)
{
    (void)pest;
    CORD_SEND(cord, Watch, watch, WATCH, .id = (uint32_t)cord->asked % 65000 + 1, .scene = "town",
              .group = CROWD, .with_effects = true);
}

static void swing_door(struct cord *cord, const struct pest *pest)
{
    (void)pest;
    CORD_COMMAND(cord, SetDoor, set_door, SET_DOOR, .scene = "town", .id = "gate",
                 .open = cord->asked % 2 == 0);
}

static void fill(struct cord *cord, const struct pest *pest)
{
    (void)pest;
    CORD_COMMAND(cord, Fill, fill, FILL, .scene = "peaks", .layer = "smoke",
                 .value = cord->asked % 2 ? 0.5F : 0.4F);
}

static void follow(struct cord *cord, const struct pest *pest)
{
    (void)pest;
    CORD_SEND(cord, Follow, follow, FOLLOW, .cursor = "");
}

#define WHOLE_SKY                                                                                  \
    "{\"scene\": \"peaks\", \"x\": 0, \"z\": 0, \"width\": 2304, \"depth\": 2304, \"step\": 9, "   \
    "\"planes\": [\"light\", \"glow\", \"haze\", \"layer:smoke\"]}"

const struct pest pests[] = {
    {"dribble", "256 send a byte at a time", ping, 256, 20, .dribbles = true},
    {"deaf", "16 ask and never read", call, 16, .call = "positions",
     .arguments = "{\"scene\": \"town\"}", .never_reads = true},
    {"deaf-maps", "16 never read huge maps", take_snapshot, 16, 50, .never_reads = true},
    {"pings", "8 flood with pings", ping, .cords = 8},
    {"samples", "4 flood with samples", flood, .cords = 4},
    {"sweeps", "4 sweep 2,040 cells at radius 256", sweep, 4, .arguments = "huge"},
    {"peaks", "4 do so over terrain and smoke", sweep, 4, .arguments = "peaks"},
    {"snapshots", "4 ask for a huge map", take_snapshot, 4, .pause_ms = 50},
    {"watches", "4 watch a group of 5,000", watch_crowd, 4, .may_be_refused = true},
    {"doors", "1 swings a door in that crowd", swing_door, .cords = 1},
    {"fills", "1 fills 5,000,000 cells", fill, .cords = 1},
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
