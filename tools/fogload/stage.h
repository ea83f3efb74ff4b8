/* What the source and the players of one run share. */
#ifndef FOG_FOGLOAD_STAGE_H
#define FOG_FOGLOAD_STAGE_H

#include "fogload/tally.h"
#include "fogload/target.h"

enum {
    /* How long the start or the end of a run waits without progress. */
    STAGE_PATIENCE_SECONDS = 15
};

struct stage {
    const struct settings *settings;
    struct network network;
    struct target target;
    struct tally *tally;
    double started_at;    /* On the network's clock. INFINITY until the players have joined. */
    double length;        /* From then until the sending stops. */
    double progressed_at; /* The last honest acknowledgement. */
    double updated_at;    /* The last honest update. */
};

static inline double stage_elapsed(const struct stage *stage, double now)
{
    return now - stage->started_at;
}

static inline bool stage_is_measuring(const struct stage *stage, double now)
{
    return stage_elapsed(stage, now) >= stage->settings->warm_up_seconds;
}

/* How much of a line's info is in the tally. */
struct counted {
    uint64_t acknowledged;
    uint64_t refused;
    uint64_t lost;
    uint64_t outside;
    uint64_t reconnects;
};

/* Tallies what is new on an honest line, whose first `sent` reports are samples. */
void stage_count(struct stage *stage, const struct line *line, uint64_t sent,
                 struct counted *counted, double now);

/* Once the run is over: tallies the samples that are still waiting. */
void stage_count_waiting(struct stage *stage, const struct line *line, uint64_t sent,
                         const struct counted *counted);

#endif
