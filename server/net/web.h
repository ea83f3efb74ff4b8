/* What is served over HTTP: health checks and metrics, as docs/monitoring.md describes them. */
#ifndef FOG_NET_WEB_H
#define FOG_NET_WEB_H

#include "admin/metrics.h"
#include "net/gate.h"
#include "net/http.h"

struct web {
    struct http_server server;
    struct metrics_sources sources;
};

/* The server's `answer`. */
void web_answer(struct http_server *server, const struct http_request *request,
                struct http_response *response);

#endif
