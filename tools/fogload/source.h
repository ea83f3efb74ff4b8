/* A game server: reports the crowd's samples as they fall due, and times their acknowledgements. */
#ifndef FOG_FOGLOAD_SOURCE_H
#define FOG_FOGLOAD_SOURCE_H

#include "fogload/crowd.h"
#include "fogload/stage.h"

enum {
    SOURCE_BATCH_SAMPLES = 1024,
    SOURCE_IN_FLIGHT_SAMPLES = 128 * SOURCE_BATCH_SAMPLES,
};

/* Zeroed, it is a source that has nothing to send, and every function takes it. */
struct source {
    struct stage *stage;
    struct crowd crowd;
    struct line *line;
    uv_timer_t timer;
    double samples_per_second; /* 0 if unpaced. */
    uint64_t sent;
    bool has_stopped;
    struct counted counted;
    double due_at[SOURCE_IN_FLIGHT_SAMPLES]; /* A ring, by the count of samples sent before. */
};

/* Close it whether or not this succeeds. Its memory must outlast the network. */
FOG_MUST_USE enum fog_status source_open(struct source *source, struct stage *stage,
                                         struct fog_error *error);
void source_close(struct source *source);

/* Once the stage's clock has started. */
void source_start(struct source *source);

/* Whether it has sent all that it will, and heard all that it can. */
bool source_is_done(const struct source *source);

/* Tallies what is left over, and asks to close the stream. */
void source_finish(struct source *source);

#endif
