/* Takes messages off a session's input, in order, and hands each to the part that it is for. */
#ifndef FOG_PROTOCOL_DISPATCH_H
#define FOG_PROTOCOL_DISPATCH_H

#include <stddef.h>
#include <stdint.h>

struct session;

/* Whether a message is done with. If not, it is handled again at the session's next turn. */
enum handled {
    HANDLED,
    HANDLE_AGAIN,   /* At once, if there is budget left. */
    HANDLE_ON_WAKE, /* Once whatever it waits for wakes the session. */
};

/* The largest frame that this peer may send. */
size_t dispatch_frame_limit(const struct session *session);

void dispatch_input(struct session *session, int64_t *budget);

#endif
