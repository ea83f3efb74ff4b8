/*
 * Makes room in a backlog by dropping samples from the middle of characters' runs.
 *
 * Commands, flagged samples and both ends of every run stay. What remains still joins into sweeps,
 * until nothing more can go without breaking one.
 */
#ifndef FOG_CLIENT_THINNING_H
#define FOG_CLIENT_THINNING_H

#include "client/c/backlog.h"

struct thinning {
    /* When the daemon joins two samples. */
    double max_gap_ms;
    double max_step;
    double max_speed;
    size_t next_index; /* Stretches take turns, so that the whole backlog thins evenly. */
};

/* Drops about `wanted` or more if it can, and none of the first `sent`. Returns how many. */
size_t thinning_run(struct thinning *thinning, struct backlog *backlog, size_t sent, size_t wanted);

#endif
