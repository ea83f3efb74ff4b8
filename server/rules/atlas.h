/*
 * What there is to find in a scene: landmarks, regions, milestones and the explorable ground.
 *
 * An atlas never changes once it is finished. Only the loop's thread may hold and release it.
 */
#ifndef FOG_RULES_ATLAS_H
#define FOG_RULES_ATLAS_H

#include "base/array.h"
#include "base/table.h"
#include "base/text.h"
#include "grid/completion.h"

enum {
    LIMIT_LANDMARKS = 100000,
    LIMIT_MILESTONES = 8,
    LANDMARK_ID_SIZE = 64 + 1,
    LANDMARK_KIND_SIZE = 32 + 1,
};

struct milestones {
    size_t count;
    struct milestone {
        uint32_t percent; /* Rising, from 1 to 100. */
        int64_t xp;
    } items[LIMIT_MILESTONES];
};

/* A point that is found by seeing it, or a region that is found by entering it. */
struct landmark {
    char id[LANDMARK_ID_SIZE];
    char name[NAME_SIZE];
    char kind[LANDMARK_KIND_SIZE]; /* The game's own word, for an icon. May be empty. */
    uint64_t key;                  /* table_key_of_text of the id. */
    uint32_t floor;
    uint32_t tier; /* The least that can see it. */
    float x;       /* Always on the grid. A region's is in it. */
    float y;
    float z;
    int64_t xp;
    bool rewards_first;
    int64_t first_xp;

    bool is_region;
    struct area area;
    struct milestones milestones;
    uint64_t explorable_cells;
};

struct atlas {
    int holds;
    /* In the index's order, so that neighbours on the ground are neighbours in a set of bits. */
    ARRAY(struct landmark) landmarks;
    struct table by_key;
    struct milestones milestones; /* Of each whole floor. */
    struct mask *masks[LIMIT_FLOORS];
    uint64_t explorable_cells[LIMIT_FLOORS];
    struct atlas_index *index;
};

/* Both allow NULL. The last release frees it. */
struct atlas *atlas_hold(struct atlas *atlas);
void atlas_release(struct atlas *atlas);

/* NULL if there is none, or no atlas. */
const struct landmark *atlas_find(const struct atlas *atlas, const char *id);

typedef void landmark_visitor(void *context, const struct landmark *landmark);

/*
 * Visits, once each and in the atlas's order, the points within the stroke's radius of its way and
 * the regions that the way crosses. Bit i % 64 of skip[i / 64] leaves landmark i out. It runs for
 * every sample. A visitor may set bits.
 */
void atlas_visit_reached(const struct atlas *atlas, uint32_t floor, const struct stroke *stroke,
                         const uint64_t *skip, landmark_visitor *visit, void *context);

/* Likewise, the regions that have milestones and whose bounds meet the rectangle. */
void atlas_visit_goals(const struct atlas *atlas, uint32_t floor, struct cell_rect rect,
                       landmark_visitor *visit, void *context);

/* Likewise, every landmark whose x and z are in one of the rectangle's cells. */
void atlas_visit_within(const struct atlas *atlas, uint32_t floor, struct cell_rect rect,
                        landmark_visitor *visit, void *context);

#endif
