#include "daemon/doors.h"

#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "daemon/doors_passed.h"
#include "net/socket.h"

enum {
    /* For the admin socket's peers, the database, HTTP and libuv. */
    SPARE_DESCRIPTORS = LIMIT_LOCAL_PEERS + 192
};

/* Out of descriptors, libuv drops waiting connections in silence, so stay clear of that. */
void doors_limit_peers(struct doors *doors, int64_t max_peers)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    const rlim_t spare = MIN_OF(limit.rlim_max / 2, SPARE_DESCRIPTORS);
    const rlim_t room = limit.rlim_max - spare;
    doors->web.server.max_connections = MIN_OF(spare / 4, LIMIT_HTTP_CONNECTIONS);
    doors->gate.max_peers = MIN_OF((rlim_t)max_peers, room);
    if (room < (rlim_t)max_peers) {
        log_warning(doors->gate.log,
                    "the limit on open files leaves room for %zu peers, not max_peers = %" PRId64,
                    doors->gate.max_peers, max_peers);
    }
}

/* The socket that was passed, or else one at the address. `descriptor` stays -1 for "off". */
static enum fog_status find_socket(int *descriptor, const char *address,
                                   char bound[CONFIG_ADDRESS_SIZE], struct fog_error *error)
{
    if (*descriptor < 0 && strcmp(address, "off") == 0) {
        text_copy(bound, CONFIG_ADDRESS_SIZE, "off");
        return FOG_OK;
    }
    if (*descriptor < 0 && (*descriptor = socket_listen_tcp(address, error)) < 0) {
        return error->status;
    }
    socket_describe(*descriptor, bound, CONFIG_ADDRESS_SIZE);
    return FOG_OK;
}

static enum fog_status open_tcp(struct doors *doors, uv_loop_t *loop,
                                struct service_context *context, int descriptor,
                                struct fog_error *error)
{
    if (find_socket(&descriptor, context->config.server.listen, context->host.listen, error) !=
        FOG_OK) {
        return error->status;
    }
    return descriptor < 0 ? FOG_OK
                          : listener_start(&doors->tcp, loop, &doors->gate, descriptor, error);
}

static enum fog_status open_http(struct doors *doors, uv_loop_t *loop,
                                 struct service_context *context, int descriptor,
                                 struct fog_error *error)
{
    struct web *web = &doors->web;
    web->server.answer = web_answer;
    web->server.log = &context->log;
    web->gate = &doors->gate;
    web->sources = (struct metrics_sources){
        .host = &context->host,
        .folder = &context->folder,
        .kernel = context->kernel,
        .engine_counts = &context->engine_counts,
        .hub_counts = &context->hub_counts,
        .started_wall_ms = service_read_clock().wall_ms,
    };
    if (find_socket(&descriptor, context->config.server.http, context->host.http, error) !=
        FOG_OK) {
        error_prefix(error, "HTTP: ");
        return error->status;
    }
    return descriptor < 0 ? FOG_OK : http_start(&web->server, loop, descriptor, error);
}

enum fog_status doors_open(struct doors *doors, uv_loop_t *loop, struct service_context *context,
                           struct fog_error *error)
{
    doors->gate.log = &context->log;
    doors_limit_peers(doors, context->config.server.max_peers);
    int passed[PASSED_COUNT];
    if (doors_take_passed(passed, error) != FOG_OK ||
        open_tcp(doors, loop, context, passed[PASSED_PROTOCOL], error) != FOG_OK ||
        open_http(doors, loop, context, passed[PASSED_HTTP], error) != FOG_OK) {
        return error->status;
    }
    const int descriptor = socket_listen_unix(context->folder.socket, error);
    if (descriptor < 0) {
        return error->status;
    }
    doors->socket_path = context->folder.socket;
    return listener_start(&doors->admin, loop, &doors->gate, descriptor, error);
}

void doors_tick(struct doors *doors)
{
    listener_retry(&doors->admin);
    listener_retry(&doors->tcp);
    http_tick(&doors->web.server);
}

void doors_close(struct doors *doors)
{
    listener_stop(&doors->admin);
    listener_stop(&doors->tcp);
    http_stop(&doors->web.server);
    if (doors->socket_path != NULL) {
        unlink(doors->socket_path);
        doors->socket_path = NULL;
    }
}

void doors_free(struct doors *doors)
{
    http_free(&doors->web.server);
}
