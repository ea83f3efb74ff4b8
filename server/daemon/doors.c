#include "daemon/doors.h"

#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "daemon/doors_passed.h"
#include "net/socket.h"

enum {
    /* For the admin socket's peers, the database, libuv, and connections that are closing. */
    SPARE_DESCRIPTORS = LIMIT_LOCAL_PEERS + 192,
    AMPLE_DESCRIPTORS = 1 << 16,
};

/*
 * libwebsockets fills a table with a slot for every descriptor that the process may open, and never
 * grows it. So the limit is chosen once: with room for reloads, but not the billion that it may be.
 */
static size_t fix_descriptor_limit(const struct server_config *config)
{
    const rlim_t wanted = 2 * (rlim_t)(config->max_peers + DOOR_COUNT * config->max_handshakes);
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = MIN_OF(limit.rlim_max, MAX_OF(wanted, AMPLE_DESCRIPTORS));
    setrlimit(RLIMIT_NOFILE, &limit);
    getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur;
}

/* Out of descriptors, libuv drops waiting connections in silence, so stay clear of that. */
void doors_set_limits(struct doors *doors, const struct server_config *config)
{
    struct gate *gate = &doors->gate;
    size_t room = doors->descriptor_limit - MIN_OF(doors->descriptor_limit / 2, SPARE_DESCRIPTORS);
    const size_t handshakes = MIN_OF((size_t)config->max_handshakes, room / 16 + 1);
    for (int door = 0; door < DOOR_COUNT; door++) {
        gate->lobbies[door].most = handshakes;
        gate->lobbies[door].most_per_origin = (size_t)config->max_handshakes_per_address;
    }
    room -= DOOR_COUNT * handshakes;
    gate->max_peers = MIN_OF((size_t)config->max_peers, room);
    if (room < (size_t)config->max_peers) {
        log_warning(gate->log,
                    "the limit on open files leaves room for %zu peers, not max_peers = %" PRId64
                    "; it is set at start, up to the hard limit (LimitNOFILE=)",
                    gate->max_peers, config->max_peers);
    }
}

/* The socket that was passed, or else one at the config's address. It stays -1 for "off". */
static enum fog_status find_socket(const struct config *config, enum door door, int *descriptor,
                                   struct fog_error *error)
{
    if (*descriptor >= 0) {
        const struct sockaddr_storage address = socket_address(*descriptor);
        return doors_check_address(config, door, &address, error);
    }
    const char *setting = doors_setting(config, door);
    struct sockaddr_storage address;
    if (strcmp(setting, "off") == 0) {
        return FOG_OK;
    }
    if (socket_resolve(setting, &address, error) != FOG_OK ||
        doors_check_address(config, door, &address, error) != FOG_OK) {
        return error->status;
    }
    if ((*descriptor = socket_listen_at(&address, error)) < 0) {
        error_prefix(error, "%s", (const char *[DOOR_COUNT]){"", "HTTP: ", "HTTPS: "}[door]);
        return error->status;
    }
    return FOG_OK;
}

static struct http_server *prepare_web(struct doors *doors, enum door door,
                                       const struct service_context *context)
{
    struct web *web = door == DOOR_HTTPS ? &doors->https : &doors->http;
    web->server.answer = web_answer;
    web->server.gate = &doors->gate;
    web->server.lobby = &doors->gate.lobbies[door];
    web->server.tls.certificate = door == DOOR_HTTPS ? &context->config.certificate : NULL;
    web->sources = (struct metrics_sources){
        .host = &context->host,
        .folder = &context->folder,
        .kernel = context->kernel,
        .engine_counts = &context->engine_counts,
        .hub_counts = &context->hub_counts,
        .started_wall_ms = service_read_clock().wall_ms,
    };
    return &web->server;
}

static enum fog_status open_door(struct doors *doors, enum door door, uv_loop_t *loop,
                                 struct service_context *context, int descriptor,
                                 struct fog_error *error)
{
    struct admin_host *host = &context->host;
    char *bound = (char *[DOOR_COUNT]){host->listen, host->http, host->https}[door];
    if (find_socket(&context->config, door, &descriptor, error) != FOG_OK) {
        return error->status;
    }
    if (descriptor < 0) {
        text_copy(bound, CONFIG_ADDRESS_SIZE, "off");
        return FOG_OK;
    }
    socket_describe(descriptor, bound, CONFIG_ADDRESS_SIZE);
    return door == DOOR_TCP
               ? listener_start(&doors->tcp, loop, &doors->gate, descriptor, error)
               : http_start(prepare_web(doors, door, context), loop, descriptor, error);
}

enum fog_status doors_open(struct doors *doors, uv_loop_t *loop, struct service_context *context,
                           struct fog_error *error)
{
    doors->gate.log = &context->log;
    for (enum door door = 0; door < DOOR_COUNT; door++) {
        lobby_init(&doors->gate.lobbies[door], doors_key(door), &context->log);
    }
    doors->descriptor_limit = fix_descriptor_limit(&context->config.server);
    doors_set_limits(doors, &context->config.server);
    int passed[DOOR_COUNT];
    if (doors_take_passed(passed, error) != FOG_OK) {
        return error->status;
    }
    for (enum door door = 0; door < DOOR_COUNT; door++) {
        if (open_door(doors, door, loop, context, passed[door], error) != FOG_OK) {
            return error->status;
        }
    }
    /* A certificate that has run out must not keep game servers out after a restart as well. */
    struct fog_error stale;
    if (doors_check_certificate(&context->config, context->host.https, &stale) != FOG_OK) {
        log_error(&context->log, "%s", stale.message);
    }
    const int descriptor = socket_listen_unix(context->folder.socket, error);
    if (descriptor < 0) {
        return error->status;
    }
    doors->socket_path = context->folder.socket;
    return listener_start(&doors->admin, loop, &doors->gate, descriptor, error);
}

void doors_turn(struct doors *doors)
{
    listener_retry(&doors->admin);
    listener_retry(&doors->tcp);
    http_turn(&doors->http.server);
    http_turn(&doors->https.server);
}

void doors_tick(struct doors *doors)
{
    http_tick(&doors->http.server);
    http_tick(&doors->https.server);
}

void doors_close(struct doors *doors)
{
    listener_stop(&doors->admin);
    listener_stop(&doors->tcp);
    http_stop(&doors->http.server);
    http_stop(&doors->https.server);
    if (doors->socket_path != NULL) {
        unlink(doors->socket_path);
        doors->socket_path = NULL;
    }
}

void doors_free(struct doors *doors)
{
    http_free(&doors->http.server);
    http_free(&doors->https.server);
    for (int door = 0; door < DOOR_COUNT; door++) {
        lobby_free(&doors->gate.lobbies[door]);
    }
}
