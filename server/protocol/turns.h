/*
 * Whose turn is next: the loop's time is shared out evenly among those who want it.
 *
 * A peer that has had no more than its share is served at once. The others wait in a backlog, from
 * which one is served each time round the loop, whoever has had least. So however many there are, a
 * modest peer waits for only one of their turns. Time is measured, not estimated, so that no work
 * is free for want of a price.
 */
#ifndef FOG_PROTOCOL_TURNS_H
#define FOG_PROTOCOL_TURNS_H

#include <stdint.h>

#include "base/list.h"

enum {
    STALL_US = 2000 /* A turn runs past this only for one piece of work that cannot be cut. */
};

/* One peer's place. New when zeroed. */
struct share {
    struct link link;
    int64_t used_us;  /* Comparable with `fair_us`, below which it is not left to fall. */
    bool is_modest;   /* Its last turn was short. */
    bool has_stalled; /* Or was past STALL_US. */
};

struct turns {
    struct link ready;
    struct link backlog;
    struct share chores; /* One share for all the work that is no session's. Never listed. */
    int64_t fair_us;
    int64_t owed_rest_us;   /* It starts with the next run, however late that comes. */
    int64_t rests_until_us; /* On the steady clock, like the next. */
    int64_t modest_until_us;
    const struct share *modest; /* The last to report. Only ever compared. */
};

void turns_init(struct turns *turns);

void turns_begin_run(struct turns *turns, int64_t now_us);

/* Does nothing if it is waiting already. */
void turns_ask(struct turns *turns, struct share *share);

/* Each gives NULL if there is none. */
struct share *turns_take_ready(struct turns *turns);
struct share *turns_take_backlog(struct turns *turns, int64_t now_us);

/* For a turn that began at about `now_us`. */
void turns_charge(struct turns *turns, struct share *share, int64_t spent_us, int64_t now_us);

/* Its turn brought samples or commands. If it is modest, stalls are spaced out for its sake. */
void turns_note_report(struct turns *turns, const struct share *share, int64_t now_us);

bool turns_admit_chore(const struct turns *turns, int64_t now_us);
void turns_charge_chore(struct turns *turns, int64_t spent_us, int64_t now_us);

/* Whether chores and those who stall are held, so that those kept waiting get their acks. */
bool turns_rest(const struct turns *turns, int64_t now_us);

bool turns_are_due(const struct turns *turns, int64_t now_us);

#endif
