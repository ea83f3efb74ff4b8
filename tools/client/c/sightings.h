/*
 * Who sees whom in one view.
 *
 * Changes are staged until the daemon's state is whole, and then only their net effect is told. So
 * a fresh start after a reconnect is just a stage on which everybody sees nothing.
 */
#ifndef FOG_CLIENT_SIGHTINGS_H
#define FOG_CLIENT_SIGHTINGS_H

#include <fog.pb-c.h>

#include "base/array.h"
#include "base/table.h"
#include "client/c/events.h"

/* Rising. */
struct client_ids {
    int64_t *items;
    size_t count;
};

struct client_sightings {
    struct table observers; /* Those that see someone, or are staged. */
    struct link staged;
    size_t told_count; /* Of pairs, as is the next. */
    size_t next_count;
};

void client_sightings_init(struct client_sightings *all);
void client_sightings_free(struct client_sightings *all);

/* As last told. Borrowed until the next commit. */
struct client_ids client_sightings_find(const struct client_sightings *all, enum fog_whom whom,
                                        int64_t id);

void client_sightings_stage_nothing(struct client_sightings *all);
FOG_MUST_USE enum fog_status client_sightings_stage(struct client_sightings *all,
                                                    const Fog__Sighting *sighting,
                                                    struct fog_error *error);

/* Tells what is staged. If memory runs out, it is false, and what it could not tell stays staged.
 */
bool client_sightings_commit(struct client_sightings *all, struct fog_view *view,
                             struct client_events *events);

#endif
