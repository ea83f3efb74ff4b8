/* The part of a session that holds a stream: samples and commands in, acks and refusals out. */
#ifndef FOG_PROTOCOL_REPORTER_H
#define FOG_PROTOCOL_REPORTER_H

#include <fog.pb-c.h>

#include "engine/apply.h"
#include "protocol/dispatch.h"

struct reporter {
    struct stream *stream; /* Or NULL. */
    struct batch batch;    /* Of the message being handled, if its scene is set. */
    struct pass pass;
    bool is_audited;

    /* The tallies that await the commit being written and the open one, in that order. */
    struct pending_ack {
        uint64_t commit;
        struct tally tally;
        int64_t since_us;
    } pending[2];
    size_t pending_count;
    struct waiter durable;
};

void reporter_init(struct session *session);

/* Takes the stream that the Hello names, if any, from whoever has it. */
FOG_MUST_USE enum fog_status reporter_start(struct session *session, const Fog__Hello *hello,
                                            struct fog_error *error);

/* How far the stream has come. Send it only once that is durable. */
Fog__Ack reporter_ack(const struct session *session);

enum handled reporter_handle_samples(struct session *session, const Fog__Samples *samples,
                                     int64_t *budget);
enum handled reporter_handle_command(struct session *session, const Fog__Command *command,
                                     int64_t *budget);

/* Gives the stream up, but still acknowledges what was applied. */
void reporter_let_go(struct session *session);
bool reporter_owes_ack(const struct session *session);

void reporter_stop(struct session *session);

#endif
