#include "net/web.h"

#include <stdlib.h>
#include <string.h>

#include "net/assets.h"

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

static bool has_viewer(const struct web *web)
{
    return config_serves_viewer(&web->sources.host->config->server, is_public(web));
}

static void serve_health(const struct web *web, struct http_exchange *exchange)
{
    (void)web;
    http_respond_with_text(exchange, 200, "ok\n");
}

static void serve_readiness(const struct web *web, struct http_exchange *exchange)
{
    const struct metrics_moment moment = observe(web);
    struct fog_error trouble;
    const bool is_ready = metrics_check_ready(&web->sources, &moment, &trouble) == FOG_OK;
    const char *cause = is_public(web) ? "not ready" : trouble.message; /* It may quote a path. */
    char text[sizeof trouble.message + 1];
    snprintf(text, sizeof text, "%s\n", is_ready ? "ready" : cause);
    http_respond_with_text(exchange, is_ready ? 200 : 503, text);
}

static void serve_metrics(const struct web *web, struct http_exchange *exchange)
{
    const struct metrics_moment moment = observe(web);
    char *text = NULL;
    size_t size = 0;
    FILE *body = open_memstream(&text, &size);
    bool is_whole = body != NULL;
    if (is_whole) {
        metrics_write(body, &web->sources, &moment);
        is_whole = ferror(body) == 0;
        is_whole &= fclose(body) == 0;
    }
    if (is_whole) {
        http_respond(exchange,
                     &(struct http_response){200, "text/plain; version=0.0.4; charset=utf-8",
                                             .body = {(uint8_t *)text, size}});
    } else {
        http_respond_with_text(exchange, 503, "out of memory\n");
    }
    free(text);
}

static const struct route {
    const char *path;
    void (*serve)(const struct web *web, struct http_exchange *exchange);
    bool is_private;
} routes[] = {
    {"/healthz", serve_health, false},
    {"/readyz", serve_readiness, false},
    {"/metrics", serve_metrics, true},
};

static const struct route *find_route(const struct web *web, const char *path)
{
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        if (strcmp(routes[i].path, path) == 0 && !(routes[i].is_private && is_public(web))) {
            return &routes[i];
        }
    }
    return NULL;
}

static const struct asset *find_asset(const struct web *web, const char *path)
{
    for (const struct asset *asset = assets; asset->path != NULL && has_viewer(web); asset++) {
        if (strcmp(asset->path, path) == 0) {
            return asset;
        }
    }
    return NULL;
}

static void serve_asset(const struct asset *asset, struct http_exchange *exchange,
                        const struct http_request *request)
{
    struct http_response response = {200, asset->content_type, asset->etag, asset->body};
    if (strstr(request->if_none_match, asset->etag) != NULL) {
        response = (struct http_response){304, .etag = asset->etag};
    }
    http_respond(exchange, &response);
}

static void serve_nothing(const struct web *web, struct http_exchange *exchange)
{
    char text[128];
    snprintf(text, sizeof text, "no such page; fogd serves:\n/healthz\n/readyz\n%s%s",
             is_public(web) ? "" : "/metrics\n",
             has_viewer(web) ? "/\n" API_PREFIX "openapi.json\n" : "");
    http_respond_with_text(exchange, 404, text);
}

void web_answer(struct http_exchange *exchange, const struct http_request *request)
{
    struct web *web = CONTAINER_OF(exchange->server, struct web, server);
    const struct route *route = find_route(web, request->path);
    const struct asset *asset = find_asset(web, request->path);
    if (route == NULL && asset == NULL) {
        if (has_viewer(web) && strncmp(request->path, API_PREFIX, strlen(API_PREFIX)) == 0) {
            api_answer(&web->api, exchange, request);
        } else {
            serve_nothing(web, exchange);
        }
    } else if (!request->only_reads) {
        char text[256];
        snprintf(text, sizeof text, "%s can only be read; use GET or HEAD, with no body\n",
                 request->path);
        http_respond_with_text(exchange, 405, text);
    } else if (route != NULL) {
        route->serve(web, exchange);
    } else {
        serve_asset(asset, exchange, request);
    }
}

bool web_turn(struct web *web)
{
    const bool is_busy = web->server.is_listening && api_turn(&web->api);
    http_turn(&web->server);
    return is_busy;
}
