/* Applying a stream's samples to the world, and journalling what they come to. */
#ifndef FOG_ENGINE_APPLY_H
#define FOG_ENGINE_APPLY_H

#include "engine/players.h"
#include "engine/streams.h"

/* Borrowed columns of `count` samples. Those that the protocol lets be empty may be NULL. */
struct batch {
    const struct scene *scene;
    uint64_t instance;
    uint64_t first_number;
    size_t count;
    const int64_t *character;
    const int64_t *time_ms;
    const float *x;
    const float *y;
    const float *z;
    const float *radius;
    const uint8_t *flags;
    struct pass *pass;       /* A player's; else NULL. */
    size_t loads_started_to; /* Zero it. */
};

enum applied {
    APPLIED_ALL,
    APPLIED_SOME,    /* The budget ran out. */
    APPLIED_WAITING, /* The waiter will be woken. */
    APPLIED_REFUSED, /* The stream's latest number was refused, as the error says. */
};

/*
 * Applies one slice, as one record, from the first sample that the stream has not reached. Call it
 * until it has applied all. The budget is in cells.
 */
enum applied apply_batch(struct engine *engine, struct stream *stream, struct batch *batch,
                         int64_t *budget, struct waiter *waiter, struct fog_error *error);

void apply_close(struct engine *engine, struct stream *stream, uint64_t number);

#endif
