/* What a run has measured, and how that is shown. */
#ifndef FOG_FOGLOAD_TALLY_H
#define FOG_FOGLOAD_TALLY_H

#include <stddef.h>

#include "fogload/latency.h"
#include "fogload/settings.h"

struct tally {
    size_t characters;
    /* After the warm-up. */
    double seconds;
    uint64_t positions; /* Acknowledged, and not refused. */
    struct latency acknowledgement;
    /* Over the whole run. */
    uint64_t sent;
    uint64_t refused;
    uint64_t unacknowledged;
    uint64_t outside;
    uint64_t unsent; /* Fell due while the daemon was too far behind to be sent more. */
    uint64_t reconnects;
    bool was_interrupted;
    struct fog_error first_error;
};

uint64_t tally_errors(const struct tally *tally);

/* One line on standard error, which each call overwrites. */
void tally_show_progress(const struct tally *tally, const struct settings *settings,
                         double elapsed_seconds, bool is_connected);
void tally_clear_progress(void);

void tally_print(const struct tally *tally, const struct settings *settings);

#endif
