/*
 * What a fog_client is made of. client.c is its public face, connection.c runs its states and
 * timers, and receive.c hands the daemon's messages to its parts.
 */
#ifndef FOG_CLIENT_CLIENT_H
#define FOG_CLIENT_CLIENT_H

#include "base/random.h"
#include "client/c/calls.h"
#include "client/c/credentials.h"
#include "client/c/follower.h"
#include "client/c/stream.h"
#include "client/c/subscriptions.h"
#include "client/c/watches.h"

struct client_timers {
    int64_t state_since_ms;
    int64_t dial_at_ms;
    int64_t backoff_ms;
    int64_t sent_at_ms;
    int64_t heard_at_ms;
    int64_t pinged_at_ms;
    unsigned unanswered_pings;
    struct random jitter;
};

struct fog_client {
    struct fog_client_info info;
    bool fails_fast;
    char *ca_file; /* For its socket. NULL if none was given. */
    char by[NAME_SIZE];
    struct client_timers timers;
    struct buffer input;
    struct buffer output;

    char realm[NAME_SIZE]; /* Given, or else settled by the first welcome. */
    char server_version[NAME_SIZE];
    struct fog_key *keys;
    bool has_pinned_keys;
    struct trusted_keys trusted;

    struct client_events events;
    struct client_credentials credentials;
    struct client_pace pace;
    struct client_stream stream;
    struct client_subscriptions subscriptions;
    struct client_watches watches;
    struct client_follower follower;
    struct client_calls calls;
};

/* Drops the connection. The cause decides whether there will be another. */
void client_disconnect(struct fog_client *client, const struct fog_error *cause, int64_t now_ms);

/* Fails, with the cause, if the client has ended. */
FOG_MUST_USE enum fog_status client_check_running(const struct fog_client *client,
                                                  struct fog_error *error);

#endif
