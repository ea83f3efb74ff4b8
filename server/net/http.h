/*
 * An HTTP/1.1 server, with or without TLS: libwebsockets on our loop, behind our own listener.
 *
 * A connection carries one request, or becomes a WebSocket. Until it shows a token it is a stranger
 * in the entrance's lobby. Loop thread only.
 */
#ifndef FOG_NET_HTTP_H
#define FOG_NET_HTTP_H

#include <stdio.h>
#include <uv.h>

#include "net/gate.h"
#include "net/tls.h"

enum {
    LIMIT_HTTP_HEAD_BYTES = 16 << 10,
    LIMIT_HTTP_CONNECTION_MS = 10 * 1000,
};

struct http_request {
    const char *path; /* Decoded, and without its query. */
    bool only_reads;  /* GET or HEAD. */
};

/* It starts as an empty 200 in plain text. For HEAD, the server leaves the body out. */
struct http_response {
    unsigned status;
    const char *content_type;
    const char *allow; /* The methods, for a 405. */
    FILE *body;
};

/* Idle when zeroed. It must outlive the loop. */
struct http_server {
    /* The owner sets these four. */
    void (*answer)(struct http_server *server, const struct http_request *request,
                   struct http_response *response);
    struct gate *gate;
    struct lobby *lobby;
    struct tls tls;

    struct lws_context *context;
    struct lws_vhost *vhost;
    uv_poll_t listener;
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
