/* Something that a source has put in an instance or changed there, as it is stored. */
#ifndef FOG_LIVE_FIXTURE_H
#define FOG_LIVE_FIXTURE_H

#include "rules/rules.h"
#include "sight/barrier.h"
#include "sight/layout.h"

/* The numbers are stored. Each kind has ids of its own. */
enum fixture_kind {
    FIXTURE_DOOR = 1,
    FIXTURE_WALL = 2,
    FIXTURE_WARD = 3,
    FIXTURE_KINDS,
};

/* Stored as its bytes, less the zeros at the end. So none has padding, and new fields go last. */
union fixture_terms {
    uint8_t bytes[64];
    struct {
        uint8_t is_open;
    } door;
    struct {
        uint8_t barrier_kind;
        uint8_t is_breach;
    } wall;
    struct {
        int64_t group;
        float radius;
    } ward;
};

struct fixture {
    enum fixture_kind kind;
    char id[FIXTURE_ID_SIZE];
    uint64_t sequence; /* Rises with each change to its instance. */
    int64_t ends_ms;   /* On the wall clock. 0: never. */
    uint32_t floor;
    float x;
    float y;
    float z;
    float to_x; /* The other end or corner of what has one. */
    float to_z;
    union fixture_terms terms;
};

static inline struct barrier fixture_barrier(const struct fixture *wall)
{
    return (struct barrier){wall->terms.wall.barrier_kind, wall->x, wall->z, wall->to_x,
                            wall->to_z};
}

/* Whether it makes sense in the scene as the config has it. */
FOG_MUST_USE enum fog_status fixture_check(const struct fixture *fixture,
                                           const struct scene_plan *plan, struct fog_error *error);

#endif
