#include "net/api.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "net/bearer.h"
#include "net/query.h"
#include "protocol/call.h"
#include "protocol/ration.h"

/* It lasts as long as its connection or its call, whichever ends later. */
struct client {
    struct http_guest guest;
    struct api *api;
    struct http_exchange *exchange; /* NULL once it has hung up. */
    struct bearer bearer;
    char address[SESSION_ADDRESS_SIZE];

    struct link link; /* While it waits in line. */
    char name[NAME_SIZE];
    char *arguments;
    struct call call;
    bool is_under_way;
};

static const struct fog_error not_serving = {FOG_UNAVAILABLE,
                                             "the daemon is recovering or stopping; try again"};

static unsigned code_of(enum fog_status status)
{
    switch (status) {
    case FOG_INVALID:
    case FOG_OVER_LIMIT:
        return 400;
    case FOG_BAD_TOKEN:
    case FOG_TOKEN_EXPIRED:
        return 401;
    case FOG_FORBIDDEN:
        return 403;
    case FOG_NOT_FOUND:
        return 404;
    case FOG_CONFLICT:
        return 409;
    case FOG_UNAVAILABLE:
    case FOG_NO_MEMORY:
        return 503;
    default:
        return 500;
    }
}

static void send_json(struct http_exchange *exchange, unsigned code, const char *json)
{
    http_respond(exchange, &(struct http_response){code, "application/json",
                                                   .body = {(const uint8_t *)json, strlen(json)}});
}

static void send_error(struct http_exchange *exchange, unsigned code, const struct fog_error *error)
{
    json_t *body = json_pack("{s:{s:s, s:s}}", "error", "status", error_status_name(error->status),
                             "message", error->message);
    char *json = json_dumps(body, JSON_COMPACT);
    send_json(exchange, code, json != NULL ? json : "");
    free(json);
    json_decref(body);
}

static void free_client(struct client *client)
{
    link_remove(&client->link);
    bearer_free(&client->bearer);
    free(client->arguments);
    free(client);
}

static void part(struct http_guest *guest)
{
    struct client *client = CONTAINER_OF(guest, struct client, guest);
    client->exchange = NULL;
    if (!client->is_under_way) {
        free_client(client);
    }
}

static struct client *find_client(struct api *api, struct http_exchange *exchange)
{
    if (exchange->guest != NULL) {
        return CONTAINER_OF(exchange->guest, struct client, guest);
    }
    struct client *client = malloc(sizeof *client);
    if (client != NULL) {
        *client = (struct client){.guest.part = part, .api = api, .exchange = exchange};
        text_copy(client->address, sizeof client->address, exchange->address);
        exchange->guest = &client->guest;
    }
    return client;
}

static enum fog_status identify(struct client *client, const struct http_request *request,
                                struct fog_error *error)
{
    struct hub *hub = client->api->server->gate->hub;
    if (hub == NULL) {
        *error = not_serving;
        return error->status;
    }
    uv_timeval64_t now; /* The engine's is as old as the loop's last turn. */
    uv_gettimeofday(&now);
    if (bearer_check(&client->bearer, request->authorization, hub,
                     now.tv_sec * 1000 + now.tv_usec / 1000, error) != FOG_OK) {
        return error->status;
    }
    /* Anyone can be a player, so players stay under the lobby's limits. */
    if (client->bearer.claims.role == ROLE_PLAYER) {
        client->exchange->is_last = true;
        return ration_charge_call(hub, client->bearer.claims.character, error);
    }
    gate_keep_reader(client->exchange->visitor);
    return FOG_OK;
}

static enum fog_status join_line(struct client *client, const struct http_request *request,
                                 struct fog_error *error)
{
    if (request->is_cut_off) {
        return error_fail(error, FOG_INVALID, "the address has an escaped line end; take it out");
    }
    if (identify(client, request, error) != FOG_OK ||
        query_to_arguments(request->query, &client->arguments, error) != FOG_OK) {
        return error->status;
    }
    text_copy(client->name, sizeof client->name, request->path + strlen(API_PREFIX));
    list_append(&client->api->line, &client->link);
    return FOG_OK;
}

void api_answer(struct api *api, struct http_exchange *exchange, const struct http_request *request)
{
    struct fog_error error;
    if (!request->only_reads) {
        error_set(&error, FOG_INVALID, "the API only reads; use GET or HEAD, with no body");
        send_error(exchange, 405, &error);
        return;
    }
    struct client *client = find_client(api, exchange);
    const enum fog_status status =
        client != NULL ? join_line(client, request, &error) : error_no_memory(&error);
    if (status != FOG_OK) {
        /* The only limit that is met this early is on a player's rate. */
        send_error(exchange, status == FOG_OVER_LIMIT ? 429 : code_of(status), &error);
    }
}

static void finish(struct call *call, const char *json, const struct fog_error *error)
{
    struct client *client = CONTAINER_OF(call, struct client, call);
    client->is_under_way = false;
    client->api->calls_under_way--;
    if (client->exchange == NULL) {
        free_client(client);
    } else if (json != NULL) {
        send_json(client->exchange, 200, json);
    } else {
        send_error(client->exchange, code_of(error->status), error);
    }
}

static void start(struct client *client, struct hub *hub)
{
    char *arguments = client->arguments;
    client->arguments = NULL;
    client->call = (struct call){client->name,    arguments, &client->bearer.claims,
                                 client->address, finish,    .is_from_web = true};
    client->is_under_way = true;
    client->api->calls_under_way++;
    if (hub != NULL) {
        hub->counts->calls++;
        hub->ports.call(hub->ports.context, &client->call);
    } else {
        finish(&client->call, NULL, &not_serving);
    }
    free(arguments);
}

void api_init(struct api *api, struct http_server *server)
{
    *api = (struct api){.server = server};
    list_init(&api->line);
}

bool api_turn(struct api *api)
{
    struct hub *hub = api->server->gate->hub;
    struct link *link;
    while (hub == NULL && (link = list_take(&api->line)) != NULL) {
        start(CONTAINER_OF(link, struct client, link), NULL);
    }
    if (hub == NULL || list_is_empty(&api->line) ||
        !turns_admit_chore(&hub->turns, hub->engine->now.steady_us) ||
        api->calls_under_way >= LIMIT_API_CALLS ||
        api->server->held_bytes >= LIMIT_API_HELD_BYTES || (link = list_take(&api->line)) == NULL) {
        return false;
    }
    struct client *client = CONTAINER_OF(link, struct client, link);
    /* The client may be gone by the time that it is charged. */
    const struct claims caller = {.role = client->bearer.claims.role,
                                  .character = client->bearer.claims.character};
    const int64_t began_us = hub_cpu_us(hub);
    start(client, hub);
    const int64_t spent_us = hub_cpu_us(hub) - began_us;
    turns_charge_chore(&hub->turns, spent_us, hub->engine->now.steady_us);
    ration_charge_turn(hub, &caller, spent_us);
    return true;
}
