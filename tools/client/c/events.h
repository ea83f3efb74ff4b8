/* The events that wait for the game, each with its own copy of what it points to. */
#ifndef FOG_CLIENT_EVENTS_H
#define FOG_CLIENT_EVENTS_H

#include "base/list.h"
#include "client/c/fog.h"

struct client_events {
    struct link waiting;
    size_t waiting_bytes;
    struct waiting_event *lent;
};

void client_events_init(struct client_events *events);
void client_events_free(struct client_events *events);

/* Copies the event, and the error into it unless that is NULL. False if out of memory. */
bool client_events_push(struct client_events *events, struct fog_event event,
                        const struct fog_error *error);

/* Likewise: a FOG_EVENT_LEFT for each of the first ids, then a FOG_EVENT_ENTERED for the rest. */
bool client_events_push_sightings(struct client_events *events, struct fog_event event,
                                  const int64_t *ids, size_t left, size_t entered);

/* For what fog_client_info also tells. Dropped once many wait, so these never stop the input. */
void client_events_notify(struct client_events *events, struct fog_event event,
                          const struct fog_error *error);

bool client_events_are_full(const struct client_events *events);

/* Each lends an event until the next client_events_take, or gives NULL. */
const struct fog_event *client_events_take(struct client_events *events);
const struct fog_event *client_events_find_answer(struct client_events *events, uint32_t call);

void client_events_drop_answer(struct client_events *events, uint32_t call);
void client_events_drop_map(struct client_events *events, const struct fog_map *map);
void client_events_drop_view(struct client_events *events, const struct fog_view *view);

#endif
