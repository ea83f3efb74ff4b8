/* What is served over HTTP: health checks and metrics, the viewer and its API. */
#ifndef FOG_NET_WEB_H
#define FOG_NET_WEB_H

#include "admin/metrics.h"
#include "net/api.h"

struct web {
    struct http_server server;
    struct metrics_sources sources;
    struct api api;
};

/* The server's `answer`. */
void web_answer(struct http_exchange *exchange, const struct http_request *request);

/* Call it once a turn of the loop. True if there is more to do now. */
bool web_turn(struct web *web);

#endif
