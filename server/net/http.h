/*
 * An HTTP/1.1 server, with or without TLS: libwebsockets on our loop, behind our own listener.
 *
 * A connection carries requests, or becomes a WebSocket. Until it shows a token it is a stranger in
 * the entrance's lobby, and has one request. Loop thread only.
 */
#ifndef FOG_NET_HTTP_H
#define FOG_NET_HTTP_H

#include <uv.h>

#include "net/gate.h"
#include "net/tls.h"

enum {
    LIMIT_HTTP_HEAD_BYTES = 16 << 10,
    LIMIT_HTTP_CONNECTION_MS = 10 * 1000, /* For a stranger. */
    LIMIT_HTTP_IDLE_MS = 30 * 1000,       /* Between requests, and for each. */
};

struct http_exchange;
struct http_request;

/* Idle when zeroed. It must outlive the loop. */
struct http_server {
    /* The owner sets these four. */
    void (*answer)(struct http_exchange *exchange, const struct http_request *request);
    struct gate *gate;
    struct lobby *lobby;
    struct tls tls;

    struct lws_context *context;
    struct lws_vhost *vhost;
    uv_poll_t listener;
    struct link busy;  /* The exchanges that are in the middle of a request. */
    size_t held_bytes; /* Of responses that clients have yet to take. */
    int descriptor;
    bool is_listening;
    bool waits_for_room;
};

/* Takes the descriptor, a listening socket. The limit on open files must not rise afterwards. */
FOG_MUST_USE enum fog_status http_start(struct http_server *server, uv_loop_t *loop, int descriptor,
                                        struct fog_error *error);

/* Goes on with what waited for time, or for room in the lobby. Call it once a turn of the loop. */
void http_turn(struct http_server *server);

/* Enforces the deadline. Call it about once a second. */
void http_tick(struct http_server *server);

/* Stop it, even if it failed to start; let the loop run out; then free it. */
void http_stop(struct http_server *server);
void http_free(struct http_server *server);

#endif
