/* Looking from a place, or from along a way, with all that limits sight there. */
#ifndef FOG_LIVE_GLANCE_H
#define FOG_LIVE_GLANCE_H

#include "grid/stroke.h"
#include "live/instance.h"
#include "weather/atmosphere.h"

/* Where someone is, and how far it sees. */
struct stance {
    uint32_t floor;
    float x;
    float y;
    float z;
    float radius;     /* 0: not at all. */
    bool is_grounded; /* Its y is a player's word, and does not lift its eyes. */
};

/* One floor of one instance. Borrowed until the instance or the config next changes. */
struct outlook {
    struct surroundings surroundings;
    struct sky sky; /* With no air, all is clear and lit. */
};

/* With no instance, with the config's walls and no weather. */
struct outlook outlook_of(const struct scene *scene, const struct instance *instance,
                          uint32_t floor);

struct eye glance_eye(const struct outlook *outlook, const struct stance *stance);

FOG_MUST_USE enum fog_status glance_from(const struct outlook *outlook, struct eye eye,
                                         struct cell_set *seen);

/* Whether no wall crosses the way from one end of a stroke to the other. */
bool glance_way_is_clear(const struct outlook *outlook, const struct stroke *stroke);

/* False only if all that the stroke touches is in sight. */
bool glance_is_hindered(const struct outlook *outlook, const struct stroke *stroke);

/*
 * Makes `live->seen` those of a stroke's cells that are in sight from somewhere on its way, which
 * must be clear and end at the stance. `live->glimpse` is left with the field from there, to a
 * little past the radius. Returns what that cost, in cells.
 */
uint64_t glance_along(struct live *live, const struct outlook *outlook, const struct stroke *stroke,
                      const struct stance *stance, bool has_seen_from_start);

#endif
