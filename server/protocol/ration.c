#include "protocol/ration.h"

#include <inttypes.h>
#include <stdlib.h>

#include "protocol/session.h"

enum {
    MOST_CONNECTIONS = 8,
    UNITS_A_SECOND = 200,
    BURST_UNITS = 4096,
    COSTLY_UNITS = 100,
    UNIT_US = 1000000 / UNITS_A_SECOND,
};

/* Shared by a character's connections, and kept after them, so that more are worth no more. */
struct ration {
    int connections;
    int64_t spent_until_us; /* When all that it has asked for would be done, at the steady rate. */
};

/* NULL if out of memory. */
static struct ration *find_ration(struct hub *hub, int64_t character)
{
    struct ration *ration = table_find(&hub->rations, (uint64_t)character);
    if (ration == NULL && ((ration = calloc(1, sizeof *ration)) == NULL ||
                           table_put(&hub->rations, (uint64_t)character, ration) != FOG_OK)) {
        free(ration);
        return NULL;
    }
    return ration;
}

enum fog_status ration_admit(struct session *session, struct fog_error *error)
{
    const int64_t character = session->claims.character;
    struct ration *ration = find_ration(session->hub, character);
    if (ration == NULL) {
        return error_no_memory(error);
    }
    if (ration->connections == MOST_CONNECTIONS) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "character %" PRId64 " is at its limit of %d connections", character,
                          MOST_CONNECTIONS);
    }
    ration->connections++;
    session->ration = ration;
    return FOG_OK;
}

static int64_t units_of(const Fog__ClientMessage *message)
{
    switch (message->body_case) {
    case FOG__CLIENT_MESSAGE__BODY_SAMPLES:
        return (int64_t)MAX_OF(message->samples->n_character, 1);
    case FOG__CLIENT_MESSAGE__BODY_SUBSCRIBE:
    case FOG__CLIENT_MESSAGE__BODY_WATCH:
    case FOG__CLIENT_MESSAGE__BODY_CALL:
    case FOG__CLIENT_MESSAGE__BODY_RENEW:
        return COSTLY_UNITS;
    default:
        return 1;
    }
}

static enum fog_status spend(const struct hub *hub, struct ration *ration, int64_t units,
                             struct fog_error *error)
{
    const int64_t now_us = hub->engine->now.steady_us;
    const int64_t until_us = MAX_OF(ration->spent_until_us, now_us) + units * UNIT_US;
    if (until_us - now_us > (int64_t)BURST_UNITS * UNIT_US) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "a player is limited to %d samples or messages a second, in bursts of %d",
                          UNITS_A_SECOND, BURST_UNITS);
    }
    ration->spent_until_us = until_us;
    return FOG_OK;
}

enum fog_status ration_charge(struct session *session, const Fog__ClientMessage *message,
                              struct fog_error *error)
{
    return session->ration ? spend(session->hub, session->ration, units_of(message), error)
                           : FOG_OK;
}

enum fog_status ration_charge_call(struct hub *hub, int64_t character, struct fog_error *error)
{
    struct ration *ration = find_ration(hub, character);
    return ration != NULL ? spend(hub, ration, COSTLY_UNITS, error) : error_no_memory(error);
}

void ration_release(struct session *session)
{
    if (session->ration != NULL) {
        session->ration->connections--;
        session->ration = NULL;
    }
}

void ration_forget_rested(struct hub *hub, int64_t now_us)
{
    for (size_t at = 0; at < hub->rations.capacity;) {
        struct ration *ration = hub->rations.slots[at].value;
        if (ration != NULL && ration->connections == 0 && ration->spent_until_us <= now_us) {
            table_remove(&hub->rations, hub->rations.slots[at].key);
            free(ration);
        } else {
            at++;
        }
    }
}
