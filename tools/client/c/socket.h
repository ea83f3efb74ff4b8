/* What a fog_socket is made of. socket.c never waits longer than it is told; blocking.c may. */
#ifndef FOG_CLIENT_SOCKET_H
#define FOG_CLIENT_SOCKET_H

#include "client/c/endpoint.h"
#include "client/c/fog.h"
#include "client/c/websocket.h"

enum socket_phase {
    SOCKET_CLOSED,
    SOCKET_LOOKING_UP,
    SOCKET_CONNECTING,
    SOCKET_OPEN,
};

struct fog_socket {
    struct fog_client *client;
    struct endpoint endpoint;
    enum socket_phase phase;
    int fd;                             /* Of a lookup or a plain connection. */
    struct client_websocket *websocket; /* Carries the connection instead, unless it is NULL. */
    size_t address;         /* Stays on one that works, and moves on from one that does not. */
    size_t addresses_tried; /* In this attempt. */
};

#endif
