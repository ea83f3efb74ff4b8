/* Adds doors that are given in metres to a layout, each cut out of the walls under it. */
#ifndef FOG_FORMATS_DOOR_HANGER_H
#define FOG_FORMATS_DOOR_HANGER_H

#include "sight/barrier.h"
#include "sight/layout.h"

/* Set the first two, which are borrowed, and zero the rest. */
struct door_hanger {
    const struct geometry *geometry;
    struct layout *layout;
    struct walls *claimed[LIMIT_FLOORS]; /* The pieces of the doors so far. */
};

/* The door has its id, its floor and how it starts. Refuses one that overlaps another. */
FOG_MUST_USE enum fog_status door_hang(struct door_hanger *hanger, struct door *door,
                                       const struct barrier *shape, struct fog_error *error);

void door_hanger_free(struct door_hanger *hanger);

#endif
