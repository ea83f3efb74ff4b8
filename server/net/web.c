#include "net/web.h"

#include <string.h>

static struct metrics_moment observe(const struct web *web)
{
    const struct gate *gate = web->server.gate;
    struct metrics_moment moment = {
        .steady_us = (int64_t)(uv_hrtime() / 1000),
        .hub = gate->hub,
        .network_peers = gate->network_peers,
        .max_peers = gate->max_peers,
        .turned_away = gate->turned_away,
    };
    for (int entrance = 0; entrance < ENTRANCE_COUNT; entrance++) {
        moment.handshakes += gate->lobbies[entrance].count;
        moment.turned_away += gate->lobbies[entrance].turned_away;
    }
    return moment;
}

/* The entrance with TLS is the one that faces the internet. */
static bool is_public(const struct web *web)
{
    return web->server.tls.certificate != NULL;
}

static void serve_health(const struct web *web, struct http_response *response)
{
    (void)web;
    fputs("ok\n", response->body);
}

static void serve_readiness(const struct web *web, struct http_response *response)
{
    const struct metrics_moment moment = observe(web);
    struct fog_error trouble;
    const bool is_ready = metrics_check_ready(&web->sources, &moment, &trouble) == FOG_OK;
    response->status = is_ready ? 200 : 503;
    const char *cause = is_public(web) ? "not ready" : trouble.message; /* It may quote a path. */
    fprintf(response->body, "%s\n", is_ready ? "ready" : cause);
}

static void serve_metrics(const struct web *web, struct http_response *response)
{
    const struct metrics_moment moment = observe(web);
    response->content_type = "text/plain; version=0.0.4; charset=utf-8";
    metrics_write(response->body, &web->sources, &moment);
}

static const struct route {
    const char *path;
    void (*serve)(const struct web *web, struct http_response *response);
    bool is_private;
} routes[] = {
    {"/healthz", serve_health, false},
    {"/readyz", serve_readiness, false},
    {"/metrics", serve_metrics, true},
};

static bool offers(const struct web *web, const struct route *route)
{
    return !route->is_private || !is_public(web);
}

static const struct route *find_route(const struct web *web, const char *path)
{
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        if (strcmp(routes[i].path, path) == 0 && offers(web, &routes[i])) {
            return &routes[i];
        }
    }
    return NULL;
}

void web_answer(struct http_server *server, const struct http_request *request,
                struct http_response *response)
{
    const struct web *web = CONTAINER_OF(server, struct web, server);
    const struct route *route = find_route(web, request->path);
    if (route == NULL) {
        response->status = 404;
        fputs("no such page; fogd serves:\n", response->body);
        for (size_t i = 0; i < COUNT_OF(routes); i++) {
            if (offers(web, &routes[i])) {
                fprintf(response->body, "%s\n", routes[i].path);
            }
        }
    } else if (!request->only_reads) {
        response->status = 405;
        response->allow = "GET, HEAD";
        fprintf(response->body, "%s can only be read; use GET or HEAD\n", route->path);
    } else {
        route->serve(web, response);
    }
}
