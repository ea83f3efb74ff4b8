#include "net/http.h"

#include <errno.h>
#include <libwebsockets.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "net/http_exchange.h"

/* Lives from adoption until libwebsockets closes the descriptor. */
struct http_connection {
    struct link link;
    int descriptor;
    uint64_t deadline_ms;
};

static struct http_connection *oldest(const struct http_server *server)
{
    return CONTAINER_OF(server->connections.next, struct http_connection, link);
}

static void unlist(struct http_server *server, struct http_connection *connection)
{
    server->connection_count -= link_is_listed(&connection->link);
    link_remove(&connection->link);
}

/* Asked to close, libwebsockets would first wait to flush. A dead socket it drops at once. */
static void cut(struct http_server *server, struct http_connection *connection)
{
    shutdown(connection->descriptor, SHUT_RDWR);
    unlist(server, connection);
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                    size_t size)
{
    (void)user, (void)in, (void)size;
    struct http_connection *connection = wsi == NULL ? NULL : lws_get_opaque_user_data(wsi);
    if (connection == NULL) {
        return 0;
    }
    struct http_server *server = lws_context_user(lws_get_context(wsi));
    switch (reason) {
    case LWS_CALLBACK_HTTP:
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE: /* An offer of h2c or WebSocket is passed over. */
        if (!http_exchange(server, wsi)) {
            return -1;
        }
        lws_callback_on_writable(wsi);
        return reason == LWS_CALLBACK_HTTP_CONFIRM_UPGRADE; /* There, 0 would accept the offer. */
    case LWS_CALLBACK_HTTP_WRITEABLE:                       /* The response has drained. */
    case LWS_CALLBACK_RAW_ADOPT:                            /* A CONNECT. */
        return -1;
    case LWS_CALLBACK_WSI_DESTROY:
        unlist(server, connection);
        free(connection);
        return 0;
    default:
        return 0;
    }
}

static void adopt(struct http_server *server, int descriptor)
{
    struct http_connection *connection = calloc(1, sizeof *connection);
    if (connection == NULL) {
        close(descriptor);
        return;
    }
    struct lws *wsi = lws_adopt_socket_vhost(server->vhost, descriptor); /* Closes it on failure. */
    if (wsi == NULL) {
        free(connection);
        return;
    }
    connection->descriptor = descriptor;
    connection->deadline_ms = uv_now(server->listener.loop) + LIMIT_HTTP_CONNECTION_MS;
    lws_set_opaque_user_data(wsi, connection);
    list_append(&server->connections, &connection->link);
    if (++server->connection_count > server->max_connections) {
        log_warning(server->log, "HTTP is at its limit of %zu connections; dropping the oldest",
                    server->max_connections);
        cut(server, oldest(server));
    }
}

/* One a turn, so that a flood takes little from the peers, and what is cut closes as fast. */
static void on_connection(uv_poll_t *listener, int code, int events)
{
    (void)code, (void)events;
    struct http_server *server = CONTAINER_OF(listener, struct http_server, listener);
    const int descriptor = accept4(server->descriptor, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (descriptor >= 0) {
        adopt(server, descriptor);
    } else if (errno != EAGAIN && errno != EINTR && errno != ECONNABORTED) {
        log_error(server->log, "cannot accept an HTTP connection: %s", strerror(errno));
        uv_poll_stop(listener); /* Until the next tick, or the loop would spin. */
    }
}

static enum fog_status create_context(struct http_server *server, uv_loop_t *loop,
                                      struct fog_error *error)
{
    static const struct lws_protocols protocols[] = {
        {.name = "http", .callback = on_event, .tx_packet_size = 64 << 10}, {0}};
    const struct lws_context_creation_info settings = {
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
        .foreign_loops = (void *[]){loop},
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .user = server,
        .max_http_header_data = LIMIT_HTTP_HEAD_BYTES,
        /* Otherwise it fills 16 bytes for every descriptor that the process may open. The price is
         * a linear search for each event, which suits only a few connections. */
        .fd_limit_per_thread = 2 * LIMIT_HTTP_CONNECTIONS,
    };
    /* Its log is process-wide, has no rate limit and quotes what clients send. */
    lws_set_log_level(0, NULL);
    server->context = lws_create_context(&settings);
    server->vhost = server->context ? lws_create_vhost(server->context, &settings) : NULL;
    if (server->vhost == NULL) {
        return error_fail(error, FOG_IO,
                          "cannot start libwebsockets for HTTP; install its libuv plug-in "
                          "(libwebsockets-evlib-uv), or set http = off");
    }
    return FOG_OK;
}

enum fog_status http_start(struct http_server *server, uv_loop_t *loop, int descriptor,
                           struct fog_error *error)
{
    list_init(&server->connections);
    const int code = uv_poll_init_socket(loop, &server->listener, descriptor);
    if (code != 0) {
        close(descriptor);
        return error_fail(error, FOG_IO, "cannot listen for HTTP: %s", uv_strerror(code));
    }
    server->descriptor = descriptor;
    server->is_listening = true;
    uv_poll_start(&server->listener, UV_READABLE, on_connection);
    return create_context(server, loop, error);
}

void http_tick(struct http_server *server)
{
    if (!server->is_listening) {
        return;
    }
    const uint64_t now_ms = uv_now(server->listener.loop);
    while (server->connection_count > 0 && oldest(server)->deadline_ms <= now_ms) {
        cut(server, oldest(server));
    }
    if (!uv_is_active((uv_handle_t *)&server->listener)) {
        uv_poll_start(&server->listener, UV_READABLE, on_connection);
    }
}

/* On a loop that is not its own, the first lws_context_destroy only closes its handles. */
void http_stop(struct http_server *server)
{
    if (server->is_listening) {
        server->is_listening = false;
        uv_close((uv_handle_t *)&server->listener, NULL);
        close(server->descriptor);
        lws_context_destroy(server->context);
    }
}

/* The second frees it, and unloads the plug-in that their close callbacks are in. */
void http_free(struct http_server *server)
{
    lws_context_destroy(server->context);
    server->context = NULL;
}
