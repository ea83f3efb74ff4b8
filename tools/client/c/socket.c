#include "client/c/socket.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "client/c/client.h"

enum {
    READ_BYTES = 32 << 10,
    /* Of reads, and of writes, in one poll: a flood must not hold up the game's frame. */
    TURNS = 16,
};

int64_t fog_now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void hang_up(struct fog_socket *link)
{
    if (link->phase == SOCKET_CONNECTING) {
        link->address++;
    }
    if (link->fd >= 0) {
        close(link->fd);
    }
    if (link->websocket != NULL) {
        client_websocket_hang_up(link->websocket);
    }
    link->fd = -1;
    link->phase = SOCKET_CLOSED;
}

static void fail(struct fog_socket *link, const char *verb, const char *cause)
{
    struct fog_error error;
    error_set(&error, FOG_UNAVAILABLE, "%s %s: %s", verb, link->endpoint.url, cause);
    hang_up(link);
    fog_transport_closed(link->client, error.message, fog_now_ms());
}

/* Returns why it cannot, or NULL. */
static const char *start_connecting(struct fog_socket *link, const struct sockaddr *address,
                                    socklen_t size)
{
    if (link->websocket != NULL) {
        return client_websocket_dial(link->websocket, address, size);
    }
    link->fd = socket(address->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (link->fd < 0 || (connect(link->fd, address, size) != 0 && errno != EINPROGRESS)) {
        return strerror(errno);
    }
    if (address->sa_family != AF_UNIX) {
        setsockopt(link->fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    }
    return NULL;
}

/* Starts on the next address that this attempt has not tried. `cause` is why the last failed. */
static void connect_next(struct fog_socket *link, const char *cause)
{
    const struct endpoint_addresses *addresses = &link->endpoint.addresses;
    while (link->addresses_tried++ < addresses->count) {
        hang_up(link);
        const size_t at = link->address % addresses->count;
        link->phase = SOCKET_CONNECTING;
        cause = start_connecting(link, (const struct sockaddr *)&addresses->items[at],
                                 addresses->sizes[at]);
        if (cause == NULL) {
            return;
        }
    }
    fail(link, "cannot connect to", cause);
}

static void dial(struct fog_socket *link)
{
    link->addresses_tried = 0;
    if (!link->endpoint.needs_lookup) {
        connect_next(link, "it has no address");
        return;
    }
    link->phase = SOCKET_LOOKING_UP;
    link->fd = endpoint_start_lookup(&link->endpoint);
    if (link->fd < 0) {
        fail(link, "cannot look up", strerror(errno));
    }
}

static void finish_lookup(struct fog_socket *link)
{
    struct endpoint_addresses *addresses = &link->endpoint.addresses;
    if (recv(link->fd, addresses, sizeof *addresses, 0) != (ssize_t)sizeof *addresses) {
        fail(link, "cannot look up", "the resolver gave no answer");
    } else if (addresses->lookup_error != 0) {
        fail(link, "cannot look up", gai_strerror(addresses->lookup_error));
    } else {
        connect_next(link, "it has no address");
    }
}

static void become_open(struct fog_socket *link)
{
    link->phase = SOCKET_OPEN;
    fog_transport_opened(link->client, fog_now_ms());
}

static void finish_connecting(struct fog_socket *link)
{
    int cause = 0;
    if (getsockopt(link->fd, SOL_SOCKET, SO_ERROR, &cause, &(socklen_t){sizeof cause}) != 0) {
        cause = errno;
    }
    if (cause != 0) {
        connect_next(link, strerror(cause));
    } else {
        become_open(link);
    }
}

static void continue_handshake(struct fog_socket *link)
{
    const char *cause;
    const enum handshake outcome = client_websocket_shake_hands(link->websocket, &cause);
    if (outcome == HANDSHAKE_DONE) {
        become_open(link);
    } else if (outcome == HANDSHAKE_FAILED) {
        connect_next(link, cause);
    } else if (outcome == HANDSHAKE_DISTRUSTED) {
        /* Another address's failure would hide the cause that matters. */
        fail(link, "cannot connect to", cause);
    }
}

static void follow_state(struct fog_socket *link)
{
    const enum fog_state state = link->client->info.state;
    if (state == FOG_WAITING || state == FOG_ENDED) {
        hang_up(link);
    } else if (state == FOG_DIALING && link->phase == SOCKET_CLOSED) {
        dial(link);
    }
}

/* Whether there may be more. */
static bool read_once(struct fog_socket *link)
{
    uint8_t data[READ_BYTES];
    const ssize_t size = link->websocket != NULL
                             ? client_websocket_receive(link->websocket, data, sizeof data)
                             : recv(link->fd, data, sizeof data, 0);
    if (size > 0) {
        fog_transport_receive(link->client, data, (size_t)size, fog_now_ms());
        follow_state(link);
    } else if (size == 0 || (errno != EAGAIN && errno != EINTR)) {
        fail(link, "lost the connection to", size == 0 ? "it was closed" : strerror(errno));
    }
    return size > 0 && link->phase == SOCKET_OPEN;
}

/* A broken connection is read to its end, since a goodbye there says whether to try again. */
static void read_last_words(struct fog_socket *link, const char *cause)
{
    while (read_once(link)) {
    }
    if (link->phase == SOCKET_OPEN) {
        fail(link, "lost the connection to", cause);
    }
}

static void read_input(struct fog_socket *link)
{
    for (int i = 0; i < TURNS && fog_transport_wants_input(link->client) && read_once(link); i++) {
    }
}

static ssize_t send_some(struct fog_socket *link, const uint8_t *data, size_t size)
{
    return link->websocket != NULL ? client_websocket_send(link->websocket, data, size)
                                   : send(link->fd, data, size, MSG_NOSIGNAL);
}

static void write_output(struct fog_socket *link)
{
    if (link->websocket != NULL) {
        client_websocket_flush(link->websocket);
    }
    for (int i = 0; i < TURNS && link->phase == SOCKET_OPEN; i++) {
        const uint8_t *data;
        const size_t size = fog_transport_output(link->client, &data);
        const ssize_t sent = size == 0 ? 0 : send_some(link, data, size);
        if (sent < 0 && errno != EAGAIN && errno != EINTR) {
            read_last_words(link, strerror(errno));
        }
        if (sent <= 0) {
            return;
        }
        fog_transport_sent(link->client, (size_t)sent, fog_now_ms());
    }
}

enum fog_status fog_socket_open(struct fog_client *client, const char *url,
                                struct fog_socket **socket, struct fog_error *error)
{
    *socket = NULL;
    struct fog_socket *link = malloc(sizeof *link);
    if (link == NULL) {
        return error_no_memory(error);
    }
    *link = (struct fog_socket){.client = client, .fd = -1};
    enum fog_status status = endpoint_parse(&link->endpoint, url == NULL ? "" : url, error);
    if (status == FOG_OK && link->endpoint.scheme != ENDPOINT_PLAIN) {
        status = client_websocket_create(&link->endpoint, client->ca_file, &link->websocket, error);
    }
    if (status != FOG_OK) {
        free(link);
        return status;
    }
    *socket = link;
    return FOG_OK;
}

void fog_socket_close(struct fog_socket *socket)
{
    if (socket != NULL) {
        fail(socket, "closed the connection to", "the program asked to");
        client_websocket_destroy(socket->websocket);
        free(socket);
    }
}

static bool is_on_websocket(const struct fog_socket *link)
{
    return link->websocket != NULL &&
           (link->phase == SOCKET_CONNECTING || link->phase == SOCKET_OPEN);
}

int fog_socket_descriptor(struct fog_socket *socket, short *events, int *timeout_ms)
{
    const enum fog_state *state = &socket->client->info.state;
    const enum fog_state before = *state;
    *timeout_ms = fog_tick(socket->client, fog_now_ms());
    const enum fog_state ticked = *state;
    follow_state(socket);
    write_output(socket);
    /* A new state has its own timers, and may have brought an event. */
    if (ticked != before || *state != ticked || *state == FOG_ENDED) {
        *timeout_ms = 0;
    }
    *events = socket->phase == SOCKET_CONNECTING ? POLLOUT : POLLIN;
    if (socket->phase == SOCKET_OPEN) {
        const uint8_t *data;
        *events = (short)((fog_transport_wants_input(socket->client) ? POLLIN : 0) |
                          (fog_transport_output(socket->client, &data) > 0 ? POLLOUT : 0));
    }
    return is_on_websocket(socket)
               ? client_websocket_descriptor(socket->websocket, events, timeout_ms)
               : socket->fd;
}

enum fog_status fog_socket_poll(struct fog_socket *socket, int timeout_ms, struct fog_error *error)
{
    struct pollfd waiter = {0};
    int wait_ms;
    waiter.fd = fog_socket_descriptor(socket, &waiter.events, &wait_ms);
    const bool is_ready =
        poll(&waiter, 1, timeout_ms < 0 ? wait_ms : MIN_OF(timeout_ms, wait_ms)) > 0;
    /* A WebSocket may hold work that its descriptor does not show. */
    if (is_ready || is_on_websocket(socket)) {
        if (socket->phase == SOCKET_LOOKING_UP) {
            finish_lookup(socket);
        } else if (socket->phase == SOCKET_CONNECTING) {
            (socket->websocket != NULL ? continue_handshake : finish_connecting)(socket);
        } else if ((waiter.revents & (POLLERR | POLLHUP)) != 0) {
            read_last_words(socket, "it was closed");
        } else {
            read_input(socket);
        }
        write_output(socket);
    }
    return client_check_running(socket->client, error);
}
