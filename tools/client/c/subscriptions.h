/* The maps that a client mirrors: asks for each, joins its snapshots' pieces, and asks again. */
#ifndef FOG_CLIENT_SUBSCRIPTIONS_H
#define FOG_CLIENT_SUBSCRIPTIONS_H

#include <fog.pb-c.h>

#include "base/table.h"
#include "client/c/events.h"
#include "client/c/mirror.h"
#include "client/c/pace.h"

struct client_subscriptions {
    struct client_events *events;
    struct trusted_keys *trusted;
    const char *realm; /* Borrowed, and settled by the time that anything is asked for. */
    /* Each subscription is on one of these. */
    struct link unasked;
    struct link live;
    struct link resting; /* After a failure. */
    struct link finished;
    struct table live_by_id;
    uint32_t last_id;
    struct buffer cancellations; /* Frames. */
    uint32_t joining_id;
    struct buffer joining;
};

void client_subscriptions_init(struct client_subscriptions *all, const char *realm,
                               struct trusted_keys *trusted, struct client_events *events);
void client_subscriptions_free(struct client_subscriptions *all);

FOG_MUST_USE enum fog_status client_subscriptions_add(struct client_subscriptions *all,
                                                      const struct fog_map_options *options,
                                                      struct fog_map **map,
                                                      struct fog_error *error);
void client_subscriptions_remove(struct client_subscriptions *all, struct fog_map *map);

/* Ends the rests that are over, and returns when the next one is. */
int64_t client_subscriptions_tick(struct client_subscriptions *all, int64_t now_ms);

void client_subscriptions_write(struct client_subscriptions *all, struct client_pace *pace,
                                struct buffer *out);
FOG_MUST_USE enum fog_status client_subscriptions_receive(struct client_subscriptions *all,
                                                          const Fog__SnapshotPiece *piece,
                                                          int64_t now_ms, struct fog_error *error);
void client_subscriptions_disconnect(struct client_subscriptions *all);

#endif
