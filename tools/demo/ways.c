#include "demo/ways.h"

#include <math.h>

#include "demo/noise.h"

enum {
    NODES = WAY_NODES * WAY_NODES
};

static const float ROAD_TOLL = 0.45F;
static const float SEA_TOLL = 200;

/* The four straight ones come first. */
static const int NEIGHBOURS[8] = {
    1, -1, WAY_NODES, -WAY_NODES, WAY_NODES + 1, WAY_NODES - 1, 1 - WAY_NODES, -1 - WAY_NODES};

static int node_at(struct point at)
{
    return (int)lrintf(at.z / WAY_METRES) * WAY_NODES + (int)lrintf(at.x / WAY_METRES);
}

static struct point point_of(int node)
{
    const int row = node / WAY_NODES;
    return (struct point){(float)(node % WAY_NODES * WAY_METRES), (float)(row * WAY_METRES)};
}

/* Steepness counts squared, so ways wind round hills and zigzag up them. */
static float effort_of_step(const struct ways *ways, int node, int direction)
{
    const float metres = direction < 4 ? WAY_METRES : WAY_METRES * (float)M_SQRT2;
    const float grade = (ways->height[node + NEIGHBOURS[direction]] - ways->height[node]) / metres;
    return metres * ways->toll[node] * (1 + 30 * grade * grade);
}

/* Spreads from the goal, and goes over a node again whenever an easier way to it turns up. */
static void survey(const struct ways *ways, struct goal *goal, struct point at)
{
    int queue[NODES] = {node_at(at)};
    bool is_queued[NODES] = {false};
    goal->at = at;
    for (int node = 0; node < NODES; node++) {
        goal->effort[node] = node == queue[0] ? 0 : INFINITY;
    }
    for (int head = 0, tail = 1; head != tail; head = (head + 1) % NODES) {
        const int node = queue[head];
        is_queued[node] = false;
        for (int direction = 0; direction < 8; direction++) {
            const int next = node + NEIGHBOURS[direction];
            const float effort = goal->effort[node] + effort_of_step(ways, node, direction);
            if (effort < goal->effort[next] && isfinite(ways->toll[next])) {
                goal->effort[next] = effort;
                queue[tail] = next;
                tail = (tail + !is_queued[next]) % NODES;
                is_queued[next] = true;
            }
        }
    }
}

static int next_node(const struct goal *goal, int node)
{
    int best = node;
    for (int direction = 0; direction < 8; direction++) {
        const int next = node + NEIGHBOURS[direction];
        best = goal->effort[next] < goal->effort[best] ? next : best;
    }
    return best;
}

bool walker_step(struct walker *walker, const struct goal *goal, float metres)
{
    const int node = node_at(walker->at);
    if (next_node(goal, node) == node) {
        return false;
    }
    /* Aiming two nodes ahead and turning gradually rounds off the lattice's corners. */
    const struct point aim = point_of(next_node(goal, next_node(goal, node)));
    const float far = metres_between(walker->at, aim);
    walker->heading.x = mix(walker->heading.x, (aim.x - walker->at.x) / far, metres / 5);
    walker->heading.z = mix(walker->heading.z, (aim.z - walker->at.z) / far, metres / 5);
    walker->at.x += walker->heading.x * metres;
    walker->at.z += walker->heading.z * metres;
    return true;
}

bool ways_is_near_road(const struct ways *ways, struct point at)
{
    return ways->toll[node_at(at)] == ROAD_TOLL;
}

/* A road is easy going, so later ones join it, and explorers keep to it. */
static void lay_road(struct ways *ways, struct point from, struct point to)
{
    struct goal *goal = &ways->goals[0];
    survey(ways, goal, to);
    struct walker walker = {.at = from};
    while (ways->road_metres < MOST_ROAD_METRES && walker_step(&walker, goal, 1)) {
        ways->road[ways->road_metres++] = walker.at;
        ways->toll[node_at(walker.at)] = ROAD_TOLL;
    }
}

/* A spot on dry land that can be walked to from the first goal. */
static struct point pick_wild_spot(const struct ways *ways, struct random *random)
{
    for (;;) {
        const uint32_t node = random_below(random, NODES);
        if (ways->height[node] > 2 && ways->goals[0].effort[node] < SEA_TOLL * WAY_METRES * 2) {
            return point_of((int)node);
        }
    }
}

void ways_find(struct ways *ways, const struct island *island)
{
    for (int node = 0; node < NODES; node++) {
        const struct point at = point_of(node);
        const float height = relief_at(&island->ground, at);
        const float thicket = 1.3F + 0.6F * noise_clouds(island->seed, at.x / 40, at.z / 40, 1);
        ways->height[node] = height;
        /* The deep is never entered, which keeps every search off the lattice's edge. */
        ways->toll[node] = height > 1.2F ? thicket : height > -3 ? SEA_TOLL : INFINITY;
    }
    for (int i = 1; i < ISLAND_PLACES; i++) {
        lay_road(ways, island->places[i].at, island->places[island->places[i].road_to].at);
    }
    struct random random = {island->seed};
    for (int i = 0; i < WAY_GOALS; i++) {
        survey(ways, &ways->goals[i],
               i < ISLAND_PLACES ? island->places[i].at : pick_wild_spot(ways, &random));
    }
}
