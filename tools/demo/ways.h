/* The easiest ways across the island, and walkers who follow them. */
#ifndef FOG_DEMO_WAYS_H
#define FOG_DEMO_WAYS_H

#include "demo/island.h"

enum {
    WAY_NODES = 171, /* Along a side. */
    WAY_METRES = 6,  /* Between them. */
    WAY_GOALS = 48,  /* The island's places, and then spots in the wild. */
    MOST_ROAD_METRES = 16384,
};

struct goal {
    struct point at;
    float effort[WAY_NODES * WAY_NODES]; /* To get there, from each node. */
};

struct ways {
    float height[WAY_NODES * WAY_NODES];
    float toll[WAY_NODES * WAY_NODES]; /* For a level metre. */
    struct goal goals[WAY_GOALS];
    struct point road[MOST_ROAD_METRES]; /* A point for each metre. */
    int road_metres;
};

struct walker {
    struct point at;
    struct point heading;
};

void ways_find(struct ways *ways, const struct island *island);

bool ways_is_near_road(const struct ways *ways, struct point at);

/* Takes a step towards the goal, or returns false if it is there. */
bool walker_step(struct walker *walker, const struct goal *goal, float metres);

#endif
