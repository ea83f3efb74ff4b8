/* Accepts the protocol's connections on a listening TCP or Unix socket. */
#ifndef FOG_NET_LISTENER_H
#define FOG_NET_LISTENER_H

#include "net/gate.h"

/* Idle when zeroed. It must outlive the loop. */
struct listener {
    union {
        uv_handle_t handle;
        uv_stream_t stream;
        uv_tcp_t tcp;
        uv_pipe_t pipe;
    };
    struct gate *gate;
    bool has_stalled;
};

/* Takes the descriptor. */
FOG_MUST_USE enum fog_status listener_start(struct listener *listener, uv_loop_t *loop,
                                            struct gate *gate, int descriptor,
                                            struct fog_error *error);

/* Tries again to take a connection that there was no room or memory for. */
void listener_retry(struct listener *listener);

void listener_stop(struct listener *listener);

#endif
