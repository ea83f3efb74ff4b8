/* Cuts the daemon's bytes into messages, and hands each to the part that it concerns. */
#include <stdlib.h>
#include <string.h>

#include "base/version.h"
#include "client/c/client.h"
#include "wire/frame.h"
#include "wire/message.h"

static void trust(struct fog_client *client, const struct fog_key *key)
{
    if (!client->has_pinned_keys ||
        trusted_keys_endorse(&client->trusted, key->public_key, key->endorsement)) {
        (void)trusted_keys_add(&client->trusted, key->public_key);
    }
}

static enum fog_status receive_keys(struct fog_client *client, const Fog__Keys *sent,
                                    struct fog_error *error)
{
    const size_t count = sent == NULL ? 0 : sent->n_keys;
    if (count > LIMIT_KEYS) {
        return error_fail(error, FOG_PROTOCOL, "the daemon sent more than %d keys", LIMIT_KEYS);
    }
    struct fog_key *keys = calloc(count + 1, sizeof *keys);
    if (keys == NULL) {
        return error_no_memory(error);
    }
    free(client->keys);
    client->info.keys = client->keys = keys;
    client->info.key_count = 0;
    if (!client->has_pinned_keys) {
        client->trusted.count = 0;
    }
    for (size_t i = 0; i < count; i++) {
        const Fog__Key *key = sent->keys[i];
        if (key->public_key.len != FOG_KEY_BYTES) {
            return error_fail(error, FOG_PROTOCOL, "the daemon sent a key that is not Ed25519");
        }
        memcpy(keys[i].public_key, key->public_key.data, FOG_KEY_BYTES);
        if (key->endorsement.len == FOG_ENDORSEMENT_BYTES) {
            memcpy(keys[i].endorsement, key->endorsement.data, FOG_ENDORSEMENT_BYTES);
        }
        client->info.key_count++;
        trust(client, &keys[i]);
    }
    return FOG_OK;
}

static enum fog_status check_welcome(const struct fog_client *client, const Fog__Welcome *welcome,
                                     struct fog_error *error)
{
    if (welcome->version != FOG_PROTOCOL_VERSION) {
        return error_fail(error, FOG_PROTOCOL,
                          "the daemon speaks protocol %u and this library %d; upgrade the older",
                          welcome->version, FOG_PROTOCOL_VERSION);
    }
    if (client->realm[0] != '\0' && strcmp(client->realm, welcome->realm) != 0) {
        return error_fail(error, FOG_FORBIDDEN,
                          "the daemon serves realm \"%s\", not \"%s\"; check its address",
                          welcome->realm, client->realm);
    }
    return FOG_OK;
}

static enum fog_status receive_welcome(struct fog_client *client, const Fog__Welcome *welcome,
                                       int64_t now_ms, struct fog_error *error)
{
    enum fog_status status = check_welcome(client, welcome, error);
    if (status == FOG_OK) {
        status = receive_keys(client, welcome->keys, error);
    }
    if (status == FOG_OK) {
        status = client_stream_welcome(&client->stream, welcome, error);
    }
    if (status != FOG_OK) {
        return status;
    }
    text_copy(client->realm, sizeof client->realm, welcome->realm);
    text_copy(client->server_version, sizeof client->server_version, welcome->server_version);
    client_credentials_accept(&client->credentials, welcome->token_life_ms, now_ms);
    client->info.realm = client->realm;
    client->info.connections++;
    client->info.state = FOG_READY;
    client_events_notify(&client->events, (struct fog_event){.type = FOG_EVENT_CONNECTED}, NULL);
    return FOG_OK;
}

static bool is_in_turn(const struct fog_client *client, Fog__ServerMessage__BodyCase body)
{
    if (body == FOG__SERVER_MESSAGE__BODY_GOODBYE || body == FOG__SERVER_MESSAGE__BODY_PONG ||
        body == FOG__SERVER_MESSAGE__BODY__NOT_SET) {
        return true;
    }
    return (body == FOG__SERVER_MESSAGE__BODY_WELCOME) == (client->info.state == FOG_GREETING);
}

static enum fog_status dispatch(struct fog_client *client, const Fog__ServerMessage *message,
                                int64_t now_ms, struct fog_error *error)
{
    if (!is_in_turn(client, message->body_case)) {
        return error_fail(error, FOG_PROTOCOL, "the daemon sent message %d out of turn",
                          (int)message->body_case);
    }
    switch (message->body_case) {
    case FOG__SERVER_MESSAGE__BODY_WELCOME:
        return receive_welcome(client, message->welcome, now_ms, error);
    case FOG__SERVER_MESSAGE__BODY_ACK:
        return client_stream_acknowledge(&client->stream, message->ack, error);
    case FOG__SERVER_MESSAGE__BODY_REFUSAL:
        client_stream_refuse(&client->stream, message->refusal);
        return FOG_OK;
    case FOG__SERVER_MESSAGE__BODY_SNAPSHOT:
        return client_subscriptions_receive(&client->subscriptions, message->snapshot, now_ms,
                                            error);
    case FOG__SERVER_MESSAGE__BODY_VIEW:
        return client_watches_receive(&client->watches, message->view, now_ms, error);
    case FOG__SERVER_MESSAGE__BODY_AWARDS:
        return client_follower_receive(&client->follower, message->awards, &client->events, error);
    case FOG__SERVER_MESSAGE__BODY_ANSWER:
        return client_calls_receive(&client->calls, message->answer, error);
    case FOG__SERVER_MESSAGE__BODY_GOODBYE:
        return message_to_error(message->goodbye, error);
    case FOG__SERVER_MESSAGE__BODY_KEYS:
        return receive_keys(client, message->keys, error);
    case FOG__SERVER_MESSAGE__BODY_RENEWED:
        client_credentials_accept(&client->credentials, message->renewed->token_life_ms, now_ms);
        return FOG_OK;
    default:
        return FOG_OK;
    }
}

static enum fog_status not_understood(struct fog_error *error)
{
    if (error->status != FOG_NO_MEMORY) {
        error->status = FOG_PROTOCOL;
        error_prefix(error, "the peer does not speak fogd's protocol (is this its port?): ");
    }
    return error->status;
}

static enum fog_status receive_frames(struct fog_client *client, int64_t now_ms,
                                      struct fog_error *error)
{
    enum fog_status status = client->input.failed ? error_no_memory(error) : FOG_OK;
    while (status == FOG_OK) {
        struct bytes body;
        if (frame_peek(buffer_bytes(&client->input), LIMIT_FRAME_BYTES, &body, error) != FOG_OK) {
            return not_understood(error);
        }
        if (body.data == NULL) {
            break;
        }
        struct arena arena = {0};
        const Fog__ServerMessage *message =
            message_decode(&arena, &fog__server_message__descriptor, body, error);
        if (message == NULL) {
            return not_understood(error);
        }
        buffer_consume(&client->input, FRAME_HEADER_BYTES + body.size);
        status = dispatch(client, message, now_ms, error);
        arena_free(&arena);
    }
    return status;
}

bool fog_transport_wants_input(const struct fog_client *client)
{
    return !client_events_are_full(&client->events);
}

void fog_transport_receive(struct fog_client *client, const void *data, size_t size, int64_t now_ms)
{
    if (size == 0 || (client->info.state != FOG_GREETING && client->info.state != FOG_READY)) {
        return;
    }
    client->timers.heard_at_ms = now_ms;
    client->timers.unanswered_pings = 0;
    buffer_append(&client->input, data, size);
    struct fog_error error;
    if (receive_frames(client, now_ms, &error) != FOG_OK) {
        client_disconnect(client, &error, now_ms);
    }
}
