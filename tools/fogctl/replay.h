/* Sends a checked trace as a stream of its own, through any restarts of the daemon. */
#ifndef FOGCTL_REPLAY_H
#define FOGCTL_REPLAY_H

#include "fogctl/command.h"
#include "formats/trace.h"

struct replay_result {
    uint64_t acknowledged; /* Samples, whether or not they were refused. */
    uint64_t outside;
    uint64_t refused;
    struct fog_error first_refusal; /* Starts with the line. */
};

/* Returns once all of it is on disk. After a failure, the result says how far it got. */
FOG_MUST_USE enum fog_status replay_trace(const struct invocation *invocation,
                                          const struct trace *trace, struct replay_result *result,
                                          struct fog_error *error);

#endif
