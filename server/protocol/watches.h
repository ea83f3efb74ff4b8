/* The part of a session that watches what is visible: its watches, and whose turn it is. */
#ifndef FOG_PROTOCOL_WATCHES_H
#define FOG_PROTOCOL_WATCHES_H

#include <fog.pb-c.h>

#include "base/list.h"
#include "base/table.h"

struct hub;
struct session;

struct watches {
    struct table by_id;
    struct link due;
    size_t held_bytes;
};

void watches_init(struct session *session);
void watches_add(struct session *session, const Fog__Watch *request, int64_t *budget);
void watches_remove(struct session *session, uint32_t id);

/* Makes the restless watches of all sessions due, but no oftener than a game draws frames. */
void watches_rouse(struct hub *hub);

void watches_push(struct session *session, int64_t *budget);
bool watches_can_send(const struct session *session);
void watches_stop(struct session *session);

#endif
