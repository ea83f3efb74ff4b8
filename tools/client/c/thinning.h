/*
 * Makes room in a backlog by dropping samples from the middle of characters' runs.
 *
 * Commands, flagged samples and both ends of every run stay. What remains still joins into sweeps,
 * until nothing more can go without breaking one. Turns stay for as long as the straights make
 * room, since a cut corner may cross a wall. A run ends at a command that changes its instance.
 *
 * It takes the unsent reports a stretch at a time: first it marks those that can go, then it closes
 * the gaps. Either can stop anywhere, so no one call does much.
 */
#ifndef FOG_CLIENT_THINNING_H
#define FOG_CLIENT_THINNING_H

#include "base/table.h"
#include "client/c/backlog.h"

enum {
    THINNING_INSTANCE_SLOTS = 509 /* Instances that share one only keep a few more samples. */
};

struct thinning {
    /* When the daemon joins two samples. */
    double max_gap_ms;
    double max_step;
    double max_speed;

    /* Indexes into the backlog. Marks lie from `clean` to `marked`, and the stretch has `unseen`
     * more. The next stretch starts where this one ends, so that the whole backlog thins evenly. */
    size_t clean;
    size_t marked;
    size_t unseen;
    struct table by_character;
    struct track *tracks;
    size_t track_count;
    /* The stretch's latest commands that reach an instance, or everyone, as report numbers. */
    uint64_t changed_at[THINNING_INSTANCE_SLOTS];
    uint64_t all_changed_at;

    /* A stretch whose straights give too little is taken again, from `first`, for its turns. */
    size_t first;
    size_t stretch_seen;
    size_t stretch_dropped;
    bool may_cut_corners;

    /* A round takes each unsent report once. */
    size_t round_seen;
    size_t round_dropped;
    bool may_break_sweeps;
    bool is_exhausted; /* Nothing more can go. Clear it to try again. */
};

void thinning_free(struct thinning *thinning);

/*
 * Works towards a backlog of `target` reports, looking at about `effort` of them and at none of the
 * first `sent`. The backlog's count shows what has gone.
 */
void thinning_work(struct thinning *thinning, struct backlog *backlog, size_t sent, size_t target,
                   size_t effort);

/* Leaves the first `count` reports fit to send. */
void thinning_give_way(struct thinning *thinning, struct backlog *backlog, size_t count);

/* The backlog has lost its oldest `count` reports, which had been sent. */
void thinning_shift(struct thinning *thinning, size_t count);

#endif
