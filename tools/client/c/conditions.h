/*
 * Which effects a view's characters are in, and how its triggers stand.
 *
 * As with sightings, changes are staged until the daemon's state is whole, and then only their net
 * effect is told.
 */
#ifndef FOG_CLIENT_CONDITIONS_H
#define FOG_CLIENT_CONDITIONS_H

#include <fog.pb-c.h>

#include "base/array.h"
#include "base/table.h"
#include "client/c/events.h"

/* A character's or a trigger's. One that is all zero is not kept. */
struct client_condition {
    uint64_t layers; /* A bit for each of `layer_names`. */
    uint64_t firings;
    bool holds;
};

struct client_conditions {
    struct table characters;
    struct table triggers;
    struct link staged;
    ARRAY(char *) layer_names;
    bool has_told;  /* Of any state. The firings in the first came before the watch. */
    bool is_afresh; /* What is staged builds on nothing. */
};

void client_conditions_init(struct client_conditions *all);
void client_conditions_free(struct client_conditions *all);

/* As last told. */
bool client_conditions_is_exposed(const struct client_conditions *all, int64_t character,
                                  const char *layer);
struct client_condition client_conditions_find_trigger(const struct client_conditions *all,
                                                       const char *id);

void client_conditions_stage_nothing(struct client_conditions *all);
FOG_MUST_USE enum fog_status client_conditions_stage(struct client_conditions *all,
                                                     const Fog__View *message,
                                                     struct fog_error *error);

/* False if out of memory. What it could not tell then stays staged. */
bool client_conditions_commit(struct client_conditions *all, struct fog_view *view,
                              struct client_events *events);

#endif
