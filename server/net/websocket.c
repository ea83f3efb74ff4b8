#include "net/websocket.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "net/address.h"
#include "net/socket.h"

enum {
    /* With its header, one TLS record. It is also the most that libwebsockets holds back. */
    MESSAGE_BYTES = (16 << 10) - 4
};

struct websocket {
    struct visitor visitor;
    struct http_exchange exchange;
    struct lws *wsi; /* NULL once nothing more may be sent. */
    int descriptor;  /* -1 once libwebsockets has let go. */
    enum lws_close_status close_status;
    char address[SESSION_ADDRESS_SIZE];
};

/* Asked to close, libwebsockets would first wait to flush. A dead socket it drops at once. */
static void drop(struct transport *transport)
{
    struct websocket *websocket = CONTAINER_OF(transport, struct websocket, visitor.transport);
    gate_leave(&websocket->visitor);
    http_exchange_end(&websocket->exchange);
    if (websocket->descriptor < 0) {
        free(websocket);
        return;
    }
    shutdown(websocket->descriptor, SHUT_RDWR);
    if (websocket->wsi != NULL) {
        lws_rx_flow_control(websocket->wsi, true); /* Or it would not find out. */
        lws_callback_on_writable(websocket->wsi);
        websocket->wsi = NULL;
    }
}

static void cut(struct stranger *stranger)
{
    struct visitor *visitor = CONTAINER_OF(stranger, struct visitor, stranger);
    if (visitor->session != NULL) {
        session_drop(visitor->session);
    } else {
        drop(&visitor->transport);
    }
}

static bool send_message(struct lws *wsi, struct bytes bytes)
{
    uint8_t message[LWS_PRE + MESSAGE_BYTES];
    memcpy(message + LWS_PRE, bytes.data, bytes.size);
    return lws_write(wsi, message + LWS_PRE, bytes.size, LWS_WRITE_BINARY) >= 0;
}

/* libwebsockets keeps what the socket does not take, and calls back once that has gone. */
static bool send_output(struct websocket *websocket)
{
    struct session *session = websocket->visitor.session;
    struct bytes output;
    while ((output = session_output(session)).size > 0 && !lws_partial_buffered(websocket->wsi)) {
        output.size = MIN_OF(output.size, MESSAGE_BYTES);
        if (!send_message(websocket->wsi, output)) {
            return false;
        }
        session_sent(session, output.size);
    }
    return true;
}

static bool has_said_all(const struct websocket *websocket)
{
    const struct session *session = websocket->visitor.session;
    return !lws_partial_buffered(websocket->wsi) &&
           (session == NULL || (session_is_over(session) && session_output(session).size == 0));
}

static void update(struct transport *transport)
{
    struct websocket *websocket = CONTAINER_OF(transport, struct websocket, visitor.transport);
    struct session *session = websocket->visitor.session;
    gate_review(&websocket->visitor);
    if (websocket->wsi == NULL) {
        session_sent(session, session_output(session).size);
        if (session_is_over(session) && websocket->descriptor < 0) {
            session_drop(session);
        }
    } else if (!send_output(websocket)) {
        session_drop(session);
    } else {
        lws_rx_flow_control(websocket->wsi, session_wants_input(session));
        if (has_said_all(websocket)) {
            lws_callback_on_writable(websocket->wsi); /* Only a callback can close. */
        }
    }
}

static int on_established(struct websocket *websocket)
{
    struct fog_error error;
    if (gate_admit(&websocket->visitor, websocket->address, &error) == FOG_OK) {
        return 0;
    }
    struct buffer goodbye = {0};
    gate_write_goodbye(&goodbye, &error);
    const bool is_sent = !goodbye.failed && send_message(websocket->wsi, buffer_bytes(&goodbye));
    buffer_free(&goodbye);
    lws_callback_on_writable(websocket->wsi);
    return is_sent ? 0 : -1;
}

static void on_writable(struct websocket *websocket)
{
    if (has_said_all(websocket)) {
        lws_set_timer_usecs(websocket->wsi, 0);
    } else if (websocket->visitor.session != NULL) {
        update(&websocket->visitor.transport);
    }
}

/*
 * From any other callback, libwebsockets on libuv closes twice over and so sends no Close. From
 * this one it sends it and reads on until the peer's, so that no reset eats the goodbye.
 */
static int on_timer(struct websocket *websocket)
{
    if (!has_said_all(websocket)) {
        on_writable(websocket);
        return 0;
    }
    lws_close_reason(websocket->wsi, websocket->close_status, NULL, 0);
    websocket->wsi = NULL;
    return -1;
}

static void on_message(struct websocket *websocket, struct bytes piece)
{
    struct session *session = websocket->visitor.session;
    if (!lws_frame_is_binary(websocket->wsi)) {
        struct fog_error error;
        error_set(&error, FOG_INVALID,
                  "a WebSocket text message came; send length-prefixed frames in binary messages");
        websocket->close_status = LWS_CLOSE_STATUS_UNACCEPTABLE_OPCODE;
        session_dismiss(session, &error);
        return;
    }
    session_receive(session, piece);
    /* Paused in the middle of a TLS record, libwebsockets spins. So pause once it has returned. */
    if (!session_wants_input(session)) {
        lws_set_timer_usecs(websocket->wsi, 0);
    }
}

/* As over TCP, what the peer did send is still handled. */
static void on_end(struct websocket *websocket)
{
    http_exchange_end(&websocket->exchange);
    websocket->wsi = NULL;
    if (websocket->visitor.session != NULL) {
        session_end_input(websocket->visitor.session);
    } else if (websocket->descriptor < 0) {
        drop(&websocket->visitor.transport);
    }
}

int websocket_on_event(struct websocket *websocket, enum lws_callback_reasons reason,
                       struct bytes bytes)
{
    const bool is_open = websocket->wsi != NULL;
    switch (reason) {
    case LWS_CALLBACK_ESTABLISHED:
        return is_open ? on_established(websocket) : -1;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        if (is_open) {
            on_writable(websocket);
        }
        return 0;
    case LWS_CALLBACK_RECEIVE:
        if (is_open && websocket->visitor.session != NULL) {
            on_message(websocket, bytes);
        }
        return 0;
    case LWS_CALLBACK_TIMER:
        return is_open ? on_timer(websocket) : 0;
    case LWS_CALLBACK_WSI_DESTROY:
        websocket->descriptor = -1;
        on_end(websocket);
        return 0;
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
    case LWS_CALLBACK_CLOSED:
    case LWS_CALLBACK_CLOSED_HTTP:
        on_end(websocket);
        return 0;
    default:
        return 0;
    }
}

struct http_exchange *websocket_exchange(struct websocket *websocket)
{
    return &websocket->exchange;
}

bool websocket_begin_upgrade(struct websocket *websocket)
{
    const struct http_server *server = websocket->exchange.server;
    http_exchange_end(&websocket->exchange);
    if (websocket->visitor.counted_in == NULL) {
        return true;
    }
    gate_leave(&websocket->visitor);
    struct sockaddr_storage address = {0};
    struct fog_error error;
    return getpeername(websocket->descriptor, (struct sockaddr *)&address,
                       &(socklen_t){sizeof address}) == 0 &&
           lobby_enter(server->lobby, &websocket->visitor.stranger, &address,
                       uv_now(server->listener.loop), &error) == FOG_OK;
}

void websocket_adopt(struct http_server *server, int descriptor,
                     const struct sockaddr_storage *address)
{
    struct websocket *websocket = malloc(sizeof *websocket);
    if (websocket == NULL) {
        close(descriptor);
        return;
    }
    *websocket = (struct websocket){
        .visitor = {.transport = {update, drop}, .stranger.cut = cut, .gate = server->gate},
        .exchange = {server, &websocket->visitor, .address = websocket->address},
        .descriptor = -1,
        .close_status = LWS_CLOSE_STATUS_NORMAL,
    };
    address_format(address, websocket->address, sizeof websocket->address);
    socket_tune(descriptor);
    struct fog_error error;
    if (lobby_enter(server->lobby, &websocket->visitor.stranger, address,
                    uv_now(server->listener.loop), &error) != FOG_OK) {
        close(descriptor);
    } else {
        websocket->wsi = lws_adopt_socket_vhost(server->vhost, descriptor); /* Or closes it. */
    }
    if (websocket->wsi == NULL) {
        drop(&websocket->visitor.transport);
        return;
    }
    websocket->descriptor = descriptor;
    websocket->exchange.wsi = websocket->wsi;
    lws_set_opaque_user_data(websocket->wsi, websocket);
}
