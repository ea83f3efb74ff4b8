/* The parts that walls cut a floor's open ground into, with no way from one to another. */
#ifndef FOG_SIGHT_ROOMS_H
#define FOG_SIGHT_ROOMS_H

#include "sight/walls.h"

enum {
    LIMIT_ROOM_STRIPS = 1 << 24
};

/* Open cells along X with no wall between them. */
struct strip {
    struct cell first;
    uint32_t count;
    uint32_t room;
};

struct room {
    uint32_t cells;
    uint32_t longest;   /* Of its strips. */
    struct cell inside; /* The middle of that one. */
    bool is_marked;     /* For the caller. */
};

/* Empty when zeroed. */
struct rooms {
    ARRAY(struct strip) strips; /* Rising by z, and then by x. */
    ARRAY(struct room) rooms;
};

/* Fills in empty rooms, in one pass. The caller frees them even on failure. */
FOG_MUST_USE enum fog_status rooms_find(struct rooms *rooms, const struct walls *walls,
                                        struct fog_error *error);
void rooms_free(struct rooms *rooms);

/* NULL for a solid cell. */
struct room *rooms_at(const struct rooms *rooms, struct cell cell);

#endif
