#include "net/web.h"

#include <string.h>

static struct metrics_moment observe(const struct web *web)
{
    return (struct metrics_moment){
        .steady_us = (int64_t)(uv_hrtime() / 1000),
        .hub = web->gate->hub,
        .network_peers = web->gate->network_peers,
        .max_peers = web->gate->max_peers,
        .turned_away = web->gate->turned_away,
    };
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
    fprintf(response->body, "%s\n", is_ready ? "ready" : trouble.message);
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
} routes[] = {
    {"/healthz", serve_health},
    {"/readyz", serve_readiness},
    {"/metrics", serve_metrics},
};

static const struct route *find_route(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        if (strcmp(routes[i].path, path) == 0) {
            return &routes[i];
        }
    }
    return NULL;
}

void web_answer(struct http_server *server, const struct http_request *request,
                struct http_response *response)
{
    const struct route *route = find_route(request->path);
    if (route == NULL) {
        response->status = 404;
        fputs("no such page; fogd serves:\n", response->body);
        for (size_t i = 0; i < COUNT_OF(routes); i++) {
            fprintf(response->body, "%s\n", routes[i].path);
        }
    } else if (!request->only_reads) {
        response->status = 405;
        response->allow = "GET, HEAD";
        fprintf(response->body, "%s can only be read; use GET or HEAD\n", route->path);
    } else {
        route->serve(CONTAINER_OF(server, struct web, server), response);
    }
}
