/*
 * Times one player's samples, counted from 0, to the updates that cover them.
 *
 * An update names the last sample that changed the map. One that it passes over either changed
 * nothing or was merged into it. The daemon sends an update after each commit that changes a map,
 * so a sample that was acknowledged before the named one is taken to have changed nothing.
 */
#ifndef FOG_FOGLOAD_UPDATES_H
#define FOG_FOGLOAD_UPDATES_H

#include "fogload/latency.h"

enum {
    UPDATES_REMEMBERED_ACKS = 8
};

struct update_waits {
    struct latency changed;
    struct latency covered; /* With the unchanged too, each waiting for the next update. */
    uint64_t unchanged;
};

struct updates {
    double first_due_at;
    double period;
    uint64_t covered;
    uint64_t acknowledged[UPDATES_REMEMBERED_ACKS]; /* The latest counts, newest first. */
};

double updates_due_at(const struct updates *updates, uint64_t sample);

/* The first `count` samples are on disk. */
void updates_acknowledge(struct updates *updates, uint64_t count);

/* An update has come that names `sample`. `waits` is NULL during the warm-up. */
void updates_cover(struct updates *updates, uint64_t sample, double now,
                   struct update_waits *waits);

#endif
