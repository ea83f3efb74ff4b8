/* What a run has measured. Cheaters' samples are in none of its counts or waits. */
#ifndef FOG_FOGLOAD_TALLY_H
#define FOG_FOGLOAD_TALLY_H

#include <stddef.h>

#include "fogload/cheat.h"
#include "fogload/settings.h"
#include "fogload/updates.h"

struct tally {
    size_t characters;
    int64_t first_player;
    size_t joined;
    double join_seconds;
    /* After the warm-up. */
    double seconds;
    double cpu_seconds;
    uint64_t positions; /* Acknowledged, and not refused. */
    uint64_t sightings; /* Comings into view and leavings. */
    struct latency acknowledgement;
    struct update_waits updates;
    /* Over the whole run. */
    uint64_t sent;
    uint64_t refused;
    uint64_t unacknowledged;
    uint64_t outside;
    uint64_t unsent; /* Fell due while the daemon was too far behind to be sent more. */
    uint64_t reconnects;
    uint64_t faults; /* Whatever else went wrong for a player. */
    size_t false_alarms;
    struct {
        size_t tried;
        size_t caught;
    } cheats[CHEAT_WAYS];
    double distance_ratio; /* The most that a cheater went, over what the daemon promises. */
    bool was_interrupted;
    struct fog_error first_error;
};

/* Keeps the cause, if it is the first. */
void tally_blame(struct tally *tally, enum fog_status status, const char *message);

uint64_t tally_errors(const struct tally *tally);
size_t tally_caught(const struct tally *tally);

/* Fails with the worst that the run showed. */
FOG_MUST_USE enum fog_status tally_judge(const struct tally *tally, const struct settings *settings,
                                         struct fog_error *error);

#endif
