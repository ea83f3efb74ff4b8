/*
 * An HTTP/1.1 server: libwebsockets on our loop, behind our own listener.
 *
 * A connection carries one request and has a deadline. When there are too many, the oldest makes
 * way for the newest, so that idle connections cannot fail a health check. Loop thread only.
 */
#ifndef FOG_NET_HTTP_H
#define FOG_NET_HTTP_H

#include <stdio.h>
#include <uv.h>

#include "base/list.h"
#include "base/log.h"

enum {
    LIMIT_HTTP_CONNECTIONS = 64,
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
    /* The owner sets these three. */
    void (*answer)(struct http_server *server, const struct http_request *request,
                   struct http_response *response);
    struct log *log;
    size_t max_connections;

    struct lws_context *context;
    struct lws_vhost *vhost;
    uv_poll_t listener;
    int descriptor;
    bool is_listening;
    struct link connections; /* The oldest first. */
    size_t connection_count;
};

/* Takes the descriptor, a listening socket. */
FOG_MUST_USE enum fog_status http_start(struct http_server *server, uv_loop_t *loop, int descriptor,
                                        struct fog_error *error);

/* Enforces the deadline. Call it about once a second. */
void http_tick(struct http_server *server);

/* Stop it, even if it failed to start; let the loop run out; then free it. */
void http_stop(struct http_server *server);
void http_free(struct http_server *server);

#endif
