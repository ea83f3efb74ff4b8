/* Something that the config or a source has put in an instance or changed there. */
#ifndef FOG_RULES_FIXTURE_H
#define FOG_RULES_FIXTURE_H

#include "rules/rules.h"
#include "sight/barrier.h"
#include "sight/layout.h"
#include "weather/features.h"

enum {
    LIMIT_FIXTURES = 16384 /* Of one scene's config, and again of one instance. */
};

/* The numbers are stored. Each kind has ids of its own. */
enum fixture_kind {
    FIXTURE_DOOR = 1,
    FIXTURE_WALL = 2,
    FIXTURE_WARD = 3,
    FIXTURE_LIGHT = 4,
    FIXTURE_FOG_VOLUME = 5,
    FIXTURE_EMITTER = 6,
    FIXTURE_TRIGGER = 7,
    FIXTURE_SETTING = 8, /* One number of one floor's air. Its id is as in "0/fog_density". */
    FIXTURE_KINDS,
};

/* Stored as its bytes, less the zeros at the end. So none has padding, and new fields go last. */
union fixture_terms {
    uint8_t bytes[192];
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
    struct light light;
    struct fog_volume fog_volume;
    struct emitter emitter;
    struct trigger trigger;
    float setting;
};

struct fixture {
    enum fixture_kind kind;
    char id[FIXTURE_ID_SIZE];
    uint64_t sequence; /* Rises with each change to its instance. */
    int64_t ends_ms;   /* On the wall clock. 0: never. */
    bool is_blank;     /* It only stands in the way of the config's, which a source removed. */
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

/* Such as "light". */
const char *fixture_kind_name(enum fixture_kind kind);

/* For a table. */
uint64_t fixture_key(enum fixture_kind kind, const char *id);

/* A setting's id, and the way back to its name. */
void fixture_name_setting(struct fixture *setting, uint32_t floor, const char *name);
const char *fixture_setting_name(const struct fixture *setting);

#endif
