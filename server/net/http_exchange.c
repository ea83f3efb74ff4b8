#include "net/http_exchange.h"

#include <libwebsockets.h>
#include <poll.h>
#include <string.h>

#include "net/http_head.h"

enum {
    PIECE_BYTES = 16 << 10 /* One TLS record, and the most that libwebsockets has to hold back. */
};

static void send_body(struct http_exchange *exchange)
{
    struct bytes *unsent = &exchange->unsent;
    while (unsent->size > 0 && !exchange->has_failed && !lws_partial_buffered(exchange->wsi)) {
        uint8_t piece[LWS_PRE + PIECE_BYTES];
        const size_t size = MIN_OF(unsent->size, PIECE_BYTES);
        memcpy(piece + LWS_PRE, unsent->data, size);
        exchange->has_failed = lws_write(exchange->wsi, piece + LWS_PRE, size, LWS_WRITE_HTTP) < 0;
        *unsent = (struct bytes){unsent->data + size, unsent->size - size};
    }
}

void http_respond(struct http_exchange *exchange, const struct http_response *response)
{
    exchange->is_answered = true;
    exchange->is_last |= exchange->visitor->counted_in == NULL || response->status == 401;
    exchange->unsent = exchange->is_head ? (struct bytes){0} : response->body;
    exchange->has_failed = !http_head_write(exchange->wsi, response, exchange->is_last);
    send_body(exchange);
    if (exchange->unsent.size > 0 && response->etag == NULL) {
        buffer_append(&exchange->copy, exchange->unsent.data, exchange->unsent.size);
        exchange->unsent = buffer_bytes(&exchange->copy);
        exchange->has_failed |= exchange->copy.failed;
        exchange->server->held_bytes += exchange->copy.size;
    }
    lws_callback_on_writable(exchange->wsi); /* Only a callback can finish. */
}

void http_respond_with_text(struct http_exchange *exchange, unsigned status, const char *text)
{
    http_respond(exchange, &(struct http_response){status, "text/plain; charset=utf-8",
                                                   .body = {(const uint8_t *)text, strlen(text)}});
}

bool http_exchange_begin(struct http_exchange *exchange)
{
    struct http_head head;
    if (exchange->wsi == NULL || !http_head_read(exchange->wsi, &head)) {
        return false;
    }
    exchange->is_head = head.is_head;
    exchange->is_last = head.is_last;
    exchange->is_answered = false;
    list_append(&exchange->server->busy, &exchange->busy);
    lws_set_timeout(exchange->wsi, PENDING_TIMEOUT_USER_OK, LIMIT_HTTP_IDLE_MS / 1000);
    exchange->server->answer(exchange, &head.request);
    /* No body is ever read: one that was sent ahead can make libwebsockets loop for good. */
    const bool is_over =
        exchange->is_answered && exchange->is_last && !lws_partial_buffered(exchange->wsi);
    return head.request.only_reads && !is_over;
}

static void rest(struct http_exchange *exchange)
{
    exchange->server->held_bytes -= exchange->copy.size;
    buffer_free(&exchange->copy);
    link_remove(&exchange->busy);
}

bool http_exchange_resume(struct http_exchange *exchange)
{
    if (exchange->wsi == NULL) {
        return false;
    }
    if (!link_is_listed(&exchange->busy) || !exchange->is_answered) {
        return true;
    }
    send_body(exchange);
    if (exchange->has_failed) {
        return false;
    }
    if (lws_partial_buffered(exchange->wsi)) {
        return true;
    }
    rest(exchange);
    return !exchange->is_last && lws_http_transaction_completed(exchange->wsi) == 0;
}

/*
 * In the middle of a request libwebsockets reads nothing, so it spins if the client hangs up or
 * sends more. Pausing stops that, but stops its writing too. So it runs just while it can write.
 */
void http_exchange_pace(struct http_exchange *exchange)
{
    struct pollfd socket = {.fd = lws_get_socket_fd(exchange->wsi), .events = POLLOUT};
    const bool can_write = exchange->is_answered && poll(&socket, 1, 0) != 0;
    lws_rx_flow_control(exchange->wsi, can_write);
    if (can_write) {
        lws_callback_on_writable(exchange->wsi);
    }
}

void http_exchange_end(struct http_exchange *exchange)
{
    rest(exchange);
    exchange->wsi = NULL;
    if (exchange->guest != NULL) {
        exchange->guest->part(exchange->guest);
        exchange->guest = NULL;
    }
}
