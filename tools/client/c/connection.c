/* When a client dials, pings, gives up and tries again, and what it sends next. */
#include "base/version.h"
#include "client/c/client.h"
#include "client/c/send.h"

enum {
    FIRST_BACKOFF_MS = 100,
    LONGEST_BACKOFF_MS = 5000,
    TOKEN_POLL_MS = 100,
    DIAL_TIMEOUT_MS = 10000,
    PING_AFTER_MS = 15000,
    SILENCE_MS = 45000,
    PACE_POLL_MS = 20,
    OUTPUT_BYTES = 128 << 10,
};

static void enter(struct fog_client *client, enum fog_state state, int64_t now_ms)
{
    client->info.state = state;
    client->timers.state_since_ms = now_ms;
}

static bool is_connected(const struct fog_client *client)
{
    return client->info.state == FOG_GREETING || client->info.state == FOG_READY;
}

static void end(struct fog_client *client)
{
    client->info.state = FOG_ENDED;
    client_calls_disconnect(&client->calls, &client->info.failure, true);
    client_watches_end(&client->watches, &client->info.failure);
    client_events_push(&client->events, (struct fog_event){.type = FOG_EVENT_ENDED},
                       &client->info.failure);
}

static bool is_final(const struct fog_client *client, enum fog_status status)
{
    switch (status) {
    case FOG_INVALID:
    case FOG_FORBIDDEN:
    case FOG_PROTOCOL:
    case FOG_STREAM_TAKEN:
        return true;
    case FOG_BAD_TOKEN:
    case FOG_TOKEN_EXPIRED:
        return client->credentials.provide == NULL;
    default:
        return client->fails_fast && client->info.connections == 0;
    }
}

static void back_off(struct fog_client *client, int64_t now_ms)
{
    struct client_timers *timers = &client->timers;
    /* Only a connection that lasted counts as a success, or a crash loop would be hammered. */
    if (client->info.state == FOG_READY && now_ms - timers->state_since_ms >= LONGEST_BACKOFF_MS) {
        timers->backoff_ms = 0;
    }
    timers->backoff_ms =
        MIN_OF(MAX_OF(2 * timers->backoff_ms, FIRST_BACKOFF_MS), LONGEST_BACKOFF_MS);
    timers->dial_at_ms = now_ms + timers->backoff_ms -
                         random_below(&timers->jitter, (uint32_t)timers->backoff_ms / 2);
    enter(client, FOG_WAITING, now_ms);
}

void client_disconnect(struct fog_client *client, const struct fog_error *cause, int64_t now_ms)
{
    client->info.failure = *cause;
    buffer_free(&client->input);
    buffer_free(&client->output);
    client_subscriptions_disconnect(&client->subscriptions);
    client_watches_disconnect(&client->watches);
    client->follower.has_asked = false;
    if (is_final(client, cause->status)) {
        end(client);
        return;
    }
    client_calls_disconnect(&client->calls, cause, false);
    client_events_notify(&client->events, (struct fog_event){.type = FOG_EVENT_DISCONNECTED},
                         cause);
    if (cause->status == FOG_BAD_TOKEN || cause->status == FOG_TOKEN_EXPIRED) {
        client->credentials.is_rejected = true;
    } else if (cause->status == FOG_STREAM_EXPIRED) {
        client_stream_expire(&client->stream, cause);
    } else if (cause->status == FOG_OVER_LIMIT) {
        /* Only time helps: the daemon is full, or another connection has spent the allowance. */
        client->timers.backoff_ms = LONGEST_BACKOFF_MS;
        client->timers.state_since_ms = now_ms;
    }
    back_off(client, now_ms);
}

void fog_transport_closed(struct fog_client *client, const char *reason, int64_t now_ms)
{
    if (client->info.state == FOG_DIALING || is_connected(client)) {
        struct fog_error error;
        error_set(&error, FOG_UNAVAILABLE, "%s", reason == NULL ? "the connection closed" : reason);
        client_disconnect(client, &error, now_ms);
    }
}

void fog_transport_opened(struct fog_client *client, int64_t now_ms)
{
    if (client->info.state != FOG_DIALING) {
        return;
    }
    enter(client, FOG_GREETING, now_ms);
    client->timers.sent_at_ms = client->timers.heard_at_ms = client->timers.pinged_at_ms = now_ms;
    client->timers.unanswered_pings = 0;

    client_pace_adopt(&client->pace, client->credentials.token);

    Fog__Hello hello = FOG__HELLO__INIT;
    hello.version = FOG_PROTOCOL_VERSION;
    hello.token = client->credentials.token;
    hello.stream = client->stream.name;
    hello.resume_epoch = client->stream.name[0] == '\0' ? 0 : client->stream.epoch;
    CLIENT_SEND(&client->output, HELLO, hello, &hello);
}

/* What was reported under the last token goes first, since this one may name another scene. */
static void send_token(struct fog_client *client)
{
    if (client->info.state == FOG_READY) {
        client_stream_write(&client->stream, &client->output, client->output.size + OUTPUT_BYTES);
    }
    Fog__Renew renew = FOG__RENEW__INIT;
    renew.token = client->credentials.token;
    CLIENT_SEND(&client->output, RENEW, renew, &renew);
    client_pace_spend(&client->pace, PACE_REQUEST_UNITS);
}

enum fog_status fog_set_token(struct fog_client *client, const char *token, struct fog_error *error)
{
    bool is_fresh = false;
    enum fog_status status = client_check_running(client, error);
    if (status == FOG_OK) {
        status = client_credentials_set(&client->credentials, token, &is_fresh, error);
    }
    if (is_fresh && is_connected(client)) {
        send_token(client);
    }
    return status;
}

static bool may_wait_for_pace(const struct fog_client *client)
{
    return client->pace.is_player && (client->stream.backlog.count - client->stream.sent >
                                          client_pace_allowance(&client->pace) ||
                                      !list_is_empty(&client->subscriptions.requests.unasked) ||
                                      !list_is_empty(&client->watches.requests.unasked) ||
                                      !list_is_empty(&client->calls.unsent));
}

/* Each of these acts on one state's timers, and returns when they are next due. */
static int64_t tick_waiting(struct fog_client *client, int64_t now_ms)
{
    if (now_ms < client->timers.dial_at_ms) {
        return client->timers.dial_at_ms;
    }
    switch (client_credentials_prepare(&client->credentials, now_ms)) {
    case TOKEN_NOT_YET:
        return client->timers.dial_at_ms = now_ms + TOKEN_POLL_MS;
    case TOKEN_HOPELESS:
        end(client);
        return INT64_MAX;
    default:
        enter(client, FOG_DIALING, now_ms);
        return now_ms + DIAL_TIMEOUT_MS;
    }
}

static int64_t tick_dialing(struct fog_client *client, int64_t now_ms)
{
    const int64_t deadline_ms = client->timers.state_since_ms + DIAL_TIMEOUT_MS;
    if (now_ms >= deadline_ms) {
        fog_transport_closed(client, "no connection to the daemon was made in 10 s", now_ms);
    }
    return deadline_ms;
}

static int64_t next_ping_ms(const struct client_timers *timers)
{
    const int64_t quiet_since_ms = MIN_OF(timers->sent_at_ms, timers->heard_at_ms);
    return MAX_OF(quiet_since_ms, timers->pinged_at_ms) + PING_AFTER_MS;
}

/* Silence is counted in pings, so a game that stood still for a minute does not blame the daemon.
 */
static int64_t tick_connected(struct fog_client *client, int64_t now_ms)
{
    struct client_timers *timers = &client->timers;
    if (client_events_are_full(&client->events)) {
        timers->unanswered_pings = 0;
    }
    if (now_ms >= next_ping_ms(timers)) {
        if (timers->unanswered_pings >= 2 && now_ms - timers->heard_at_ms >= SILENCE_MS) {
            fog_transport_closed(client, "the daemon has not answered for 45 s", now_ms);
            return now_ms;
        }
        Fog__Ping ping = FOG__PING__INIT;
        CLIENT_SEND(&client->output, PING, ping, &ping);
        timers->pinged_at_ms = now_ms;
        timers->unanswered_pings++;
    }
    int64_t next_ms = next_ping_ms(timers);
    if (client->info.state == FOG_READY) {
        if (client_credentials_renew(&client->credentials, now_ms)) {
            send_token(client);
        }
        const int64_t maps_ms = client_requests_tick(&client->subscriptions.requests, now_ms);
        const int64_t views_ms = client_requests_tick(&client->watches.requests, now_ms);
        next_ms = MIN_OF(next_ms, views_ms);
        next_ms = MIN_OF(next_ms, MIN_OF(client->credentials.renew_at_ms, maps_ms));
        if (may_wait_for_pace(client)) {
            next_ms = MIN_OF(next_ms, now_ms + PACE_POLL_MS);
        }
    }
    return next_ms;
}

int fog_tick(struct fog_client *client, int64_t now_ms)
{
    int64_t next_ms = INT64_MAX;
    client_pace_tick(&client->pace, now_ms);
    if (client->output.failed) {
        fog_transport_closed(client, "out of memory", now_ms);
        next_ms = now_ms;
    } else if (client->info.state == FOG_WAITING) {
        next_ms = tick_waiting(client, now_ms);
    } else if (client->info.state == FOG_DIALING) {
        next_ms = tick_dialing(client, now_ms);
    } else if (is_connected(client)) {
        next_ms = tick_connected(client, now_ms);
    }
    return next_ms <= now_ms ? 0 : (int)(MIN_OF(next_ms, now_ms + PING_AFTER_MS) - now_ms);
}

size_t fog_transport_output(struct fog_client *client, const uint8_t **data)
{
    struct buffer *out = &client->output;
    if (client->info.state == FOG_READY && out->size == 0) {
        client_subscriptions_write(&client->subscriptions, &client->pace, out);
        client_watches_write(&client->watches, &client->pace, out);
        client_follower_write(&client->follower, out);
        client_calls_write(&client->calls, &client->pace, out, OUTPUT_BYTES);
        client_stream_write(&client->stream, out, out->size + OUTPUT_BYTES);
    }
    *data = out->data;
    return out->failed ? 0 : out->size;
}

void fog_transport_sent(struct fog_client *client, size_t size, int64_t now_ms)
{
    if (size > 0 && size <= client->output.size) {
        buffer_consume(&client->output, size);
        client->timers.sent_at_ms = now_ms;
    }
}
