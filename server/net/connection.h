/* Moves bytes between a TCP or Unix socket and its session. It frees itself when it ends. */
#ifndef FOG_NET_CONNECTION_H
#define FOG_NET_CONNECTION_H

#include "net/gate.h"

/* Takes the connection that waits on a listener. False if there is no room or memory yet. */
bool connection_accept(struct gate *gate, uv_stream_t *listener);

#endif
