/* Calls that await an answer. Each is sent at most once, since it may change something. */
#ifndef FOG_CLIENT_CALLS_H
#define FOG_CLIENT_CALLS_H

#include <fog.pb-c.h>

#include "base/buffer.h"
#include "base/error.h"
#include "client/c/events.h"
#include "client/c/pace.h"

struct client_calls {
    struct client_events *events;
    struct link unsent;
    struct link sent;
    size_t count;
    uint32_t last_id;
};

void client_calls_init(struct client_calls *calls, struct client_events *events);
void client_calls_free(struct client_calls *calls);

FOG_MUST_USE enum fog_status client_calls_add(struct client_calls *calls, const char *name,
                                              const char *arguments, uint32_t *id,
                                              struct fog_error *error);

/* Nobody waits for this one any more: it is not sent if it has not been, and gives no event. */
void client_calls_abandon(struct client_calls *calls, uint32_t id);

void client_calls_write(struct client_calls *calls, struct client_pace *pace, struct buffer *out,
                        size_t enough_bytes);
FOG_MUST_USE enum fog_status client_calls_receive(struct client_calls *calls,
                                                  const Fog__Answer *answer,
                                                  struct fog_error *error);

/* Fails the calls that were sent and, if no connection will follow, the others too. */
void client_calls_disconnect(struct client_calls *calls, const struct fog_error *cause,
                             bool is_final);

#endif
