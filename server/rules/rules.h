/* The numbers that designers set. A reload may change any of them. */
#ifndef FOG_RULES_RULES_H
#define FOG_RULES_RULES_H

#include <stdbool.h>
#include <stdint.h>

#include "base/limits.h"
#include "base/text.h"
#include "grid/geometry.h"

enum {
    TIER_COUNT = 5
};

struct tier_rules {
    int64_t xp[TIER_COUNT]; /* Rising from 0. */
    float radius[TIER_COUNT];
};

struct scene_rules {
    float sight_radius; /* 0: by tier. */
    double award_area;  /* In square metres; above 0. */
    int64_t award_xp;
    bool sweep;
    float max_speed; /* In metres a second. */
    int64_t max_gap_ms;
    float max_step;
    float reveal_ceiling; /* INFINITY for none. */
    uint32_t floor_count;
    float floor_heights[LIMIT_FLOORS - 1]; /* Rising: where each floor above the first begins. */
};

struct scene_plan {
    char name[NAME_SIZE];
    struct geometry geometry;
    struct scene_rules rules;
};

#endif
