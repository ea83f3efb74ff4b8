#include "fogload/line.h"

#include <math.h>
#include <stdlib.h>

static void on_timer(uv_timer_t *timer);

static int64_t milliseconds(double time)
{
    return (int64_t)(1000 * time);
}

/* A timer that is already early enough is left alone, which spares the loop's heap. */
static void wake_by(struct line *line, double time)
{
    if (time < line->wakes_at) {
        line->wakes_at = time;
        network_wake_at(&line->timer, on_timer, time);
    }
}

static void hang_up(struct line *line)
{
    if (line->channel != NULL) {
        line->channel->close(line->channel);
        line->channel = NULL;
        lag_clear(&line->lag);
    }
}

/* The owner hears of it from the timer, since it may be the caller now. */
static void fail(struct line *line, const char *cause, double now)
{
    struct fog_error error;
    error_set(&error, FOG_UNAVAILABLE, "%s %s: %s",
              line->info->state == FOG_DIALING ? "cannot connect to" : "lost the connection to",
              line->address->endpoint.url, cause);
    hang_up(line);
    fog_transport_closed(line->client, error.message, milliseconds(now));
    wake_by(line, now);
}

static void dial(struct line *line, double now)
{
    const enum transport transport = line->address->transport;
    struct fog_error error;
    line->channel = transport == TRANSPORT_WS || transport == TRANSPORT_WSS
                        ? channel_open_websocket(line->network, line->address, line, &error)
                        : channel_open_socket(line->network, line->address, line, &error);
    if (line->channel == NULL) {
        fail(line, error.message, now);
    }
}

static bool send_output(struct line *line, double now)
{
    struct channel *channel = line->channel;
    for (struct bytes out; (out.size = fog_transport_output(line->client, &out.data)) > 0;) {
        if (!(lag_is_idle(&line->lag) ? channel->send(channel, out)
                                      : lag_hold(&line->lag, out, now))) {
            return false;
        }
        fog_transport_sent(line->client, out.size, milliseconds(now));
    }
    for (; lag_next_time(&line->lag) <= now; lag_drop(&line->lag)) {
        if (!channel->send(channel, lag_peek(&line->lag))) {
            return false;
        }
    }
    return true;
}

void line_flush(struct line *line)
{
    const double now = network_now();
    if (line->info->state == FOG_WAITING) {
        hang_up(line);
    }
    const enum fog_state before = line->info->state;
    const int wait_ms = fog_tick(line->client, milliseconds(now));
    const enum fog_state state = line->info->state;
    if (state == FOG_WAITING || state == FOG_ENDED) {
        hang_up(line);
    } else if (line->channel == NULL) {
        dial(line, now);
    } else if (state != FOG_DIALING && !send_output(line, now)) {
        fail(line, "it takes no more bytes", now);
    }
    const bool has_news = state != before && state != FOG_DIALING;
    wake_by(line, has_news ? now : fmin(now + wait_ms / 1000.0, lag_next_time(&line->lag)));
}

static void tell_owner(struct line *line)
{
    if (line->on_news != NULL) {
        line->on_news(line->owner);
    }
    line_flush(line);
}

static void on_timer(uv_timer_t *timer)
{
    struct line *line = timer->data;
    line->wakes_at = INFINITY;
    tell_owner(line);
}

void line_opened(struct line *line)
{
    fog_transport_opened(line->client, milliseconds(network_now()));
    line_flush(line);
}

void line_received(struct line *line, struct bytes bytes)
{
    fog_transport_receive(line->client, bytes.data, bytes.size, milliseconds(network_now()));
    tell_owner(line);
}

void line_broke(struct line *line, const char *cause)
{
    fail(line, cause, network_now());
}

struct line *line_open(struct network *network, const struct address *address, const char *token,
                       const char *stream, struct fog_error *error)
{
    struct line *line = malloc(sizeof *line);
    if (line == NULL) {
        (void)error_no_memory(error);
        return NULL;
    }
    *line = (struct line){.network = network, .address = address, .wakes_at = INFINITY};
    const struct fog_options options = {
        .size = sizeof options,
        .token = token,
        .stream = stream,
        .flags = FOG_NO_THINNING | FOG_FAIL_FAST,
    };
    if (fog_client_create(&options, &line->client, error) != FOG_OK) {
        free(line);
        return NULL;
    }
    line->info = fog_client_get_info(line->client);
    uv_timer_init(&network->loop, &line->timer);
    line->timer.data = line;
    wake_by(line, 0);
    return line;
}

static void on_closed(uv_handle_t *timer)
{
    free(timer->data);
}

void line_close(struct line *line)
{
    if (line != NULL) {
        hang_up(line);
        fog_client_destroy(line->client);
        uv_close((uv_handle_t *)&line->timer, on_closed);
    }
}

bool line_await_welcome(struct line *line)
{
    while (line->info->connections == 0 && line->info->state != FOG_ENDED) {
        network_turn(line->network);
    }
    return line->info->connections > 0;
}

void line_close_stream(struct line *line)
{
    line->on_news = NULL;
    line->lag.options = (struct lag_options){0};
    line->has_closed_stream =
        line->info->queued == 0 && fog_close_stream(line->client, NULL) == FOG_OK;
    line_flush(line);
}

bool line_is_closing_stream(const struct line *line)
{
    return line != NULL && line->has_closed_stream && line->info->state == FOG_READY &&
           line->info->queued > 0;
}
