/*
 * The calls that only read, over HTTP, as docs/api.md describes them.
 *
 * A connection has one call at a time. Calls wait in line and start one a turn of the loop, so that
 * however many viewers there are, peers get their turn between any two. Loop thread only.
 */
#ifndef FOG_NET_API_H
#define FOG_NET_API_H

#include "net/http_exchange.h"

#define API_PREFIX "/api/v1/"

enum {
    LIMIT_API_CALLS = 16,            /* Under way at one entrance. */
    LIMIT_API_HELD_BYTES = 32 << 20, /* Past this much for slow clients, no call starts. */
};

struct api {
    struct http_server *server;
    struct link line;
    size_t calls_under_way;
};

void api_init(struct api *api, struct http_server *server);

/* For a path that starts with API_PREFIX. */
void api_answer(struct api *api, struct http_exchange *exchange,
                const struct http_request *request);

/* True if it started a call, so that there is more to do now. */
bool api_turn(struct api *api);

#endif
