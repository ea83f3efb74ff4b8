#include "daemon/doors.h"

#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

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
    const rlim_t room = limit.rlim_max - MIN_OF(limit.rlim_max / 2, SPARE_DESCRIPTORS);
    doors->gate.max_peers = MIN_OF((rlim_t)max_peers, room);
    if (room < (rlim_t)max_peers) {
        log_warning(doors->gate.log,
                    "the limit on open files leaves room for %zu peers, not max_peers = %" PRId64,
                    doors->gate.max_peers, max_peers);
    }
}

static enum fog_status open_tcp(struct doors *doors, uv_loop_t *loop,
                                struct service_context *context, struct fog_error *error)
{
    const char *address = context->config.server.listen;
    text_copy(context->host.listen, sizeof context->host.listen, "off");
    if (strcmp(address, "off") == 0) {
        return FOG_OK;
    }
    const int descriptor = socket_listen_tcp(address, error);
    if (descriptor < 0) {
        return error->status;
    }
    socket_describe(descriptor, context->host.listen, sizeof context->host.listen);
    return listener_start(&doors->tcp, loop, &doors->gate, descriptor, error);
}

enum fog_status doors_open(struct doors *doors, uv_loop_t *loop, struct service_context *context,
                           struct fog_error *error)
{
    doors->gate.log = &context->log;
    doors_limit_peers(doors, context->config.server.max_peers);
    text_copy(context->host.http, sizeof context->host.http, "off");
    if (open_tcp(doors, loop, context, error) != FOG_OK) {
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
}

void doors_close(struct doors *doors)
{
    listener_stop(&doors->admin);
    listener_stop(&doors->tcp);
    if (doors->socket_path != NULL) {
        unlink(doors->socket_path);
        doors->socket_path = NULL;
    }
}
