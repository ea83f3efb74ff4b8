/* The views that a client keeps current. watches.c feeds them, and view.c and blend.c answer. */
#ifndef FOG_CLIENT_WATCHES_H
#define FOG_CLIENT_WATCHES_H

#include "base/text.h"
#include "client/c/conditions.h"
#include "client/c/effects.h"
#include "client/c/requests.h"
#include "client/c/sightings.h"
#include "client/c/visible.h"

struct fog_view {
    struct fog_view_info info;
    struct client_request request;
    struct fog_view_options wanted; /* Its scene is the one below. */
    char scene[NAME_SIZE];
    bool has_begun; /* The daemon has answered this request. */
    struct client_sightings sightings;
    struct client_visible visible;
    struct client_visible next_visible; /* Takes its place once the state is whole. */
    bool has_next_visible;
    struct cell_rect dirty;
    struct client_effects effects;
    struct client_conditions conditions;
};

/* A plain map names no scene, and is taken to be of wherever the view is. */
bool client_view_lies_on(const struct fog_view *view, const struct fog_map *map);

struct client_watches {
    struct client_events *events;
    struct client_requests requests;
};

void client_watches_init(struct client_watches *all, struct client_events *events);
void client_watches_free(struct client_watches *all);

void client_watches_write(struct client_watches *all, struct client_pace *pace, struct buffer *out);
FOG_MUST_USE enum fog_status client_watches_receive(struct client_watches *all,
                                                    const Fog__View *message, int64_t now_ms,
                                                    struct fog_error *error);

/* The views stay as they are, but are no longer current. */
void client_watches_disconnect(struct client_watches *all);

/* After a disconnect that is for good: empties each view, and says so. */
void client_watches_end(struct client_watches *all, const struct fog_error *cause);

#endif
