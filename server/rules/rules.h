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

enum {
    LIMIT_PERKS = 16
};

/* Names and values that mean something to the game, and nothing to fogd. */
struct perks {
    size_t count;
    struct perk {
        char name[32 + 1];
        char value[64 + 1];
    } items[LIMIT_PERKS];
};

enum reveal {
    REVEAL_DISC,
    REVEAL_CELL, /* Only the cell stood in. */
    REVEAL_ALL,  /* There is no fog. */
};

struct tier_rules {
    int64_t xp[TIER_COUNT]; /* Rising from 0. */
    float radius[TIER_COUNT];
    struct perks perks[TIER_COUNT]; /* Each includes those of the tiers below. */
};

enum {
    LIMIT_STAIRS = 256
};

/* Where a player may change floors. With none, anywhere. */
struct stairs {
    size_t count;
    float radius;
    struct {
        float x;
        float z;
    } items[LIMIT_STAIRS];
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
    enum reveal reveal;
    bool has_instance_maps; /* A map lasts only as long as its instance. */
    int64_t instance_expiry_ms;
    int64_t quiet_ms;      /* A character leaves after this long with no sample. */
    struct layout *layout; /* The config's. NULL if there are no walls, doors or terrain. */
    int64_t weather_step_ms;
    bool steps_by_command;   /* Its weather moves only when a source says so. */
    struct climate *climate; /* The config's. NULL if the air is clear and lit, with no layers. */
    struct atlas *atlas;     /* The config's. NULL if there is nothing to find and no mask. */
    struct scenery *scenery; /* The config's. NULL for no image and the default palette. */
    struct stairs stairs;
};

struct scene_plan {
    char name[NAME_SIZE];
    struct geometry geometry;
    struct scene_rules rules;
};

#endif
