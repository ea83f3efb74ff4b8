#include "fogload/roam.h"

#include <math.h>

enum {
    LOOKS = 12, /* The first four are along the axes, so any way out of a cell is found. */
    LONGEST_LEG_CELLS = 48,
    PLACE_SIDE_CELLS = 4,
    MOST_VISITS = 15,
};

static uint32_t place_of(struct cell cell)
{
    return (cell.x / PLACE_SIDE_CELLS + cell.z / PLACE_SIDE_CELLS * 23) % ROAM_MEMORY;
}

static uint32_t visits_to(const struct roam *roam, struct cell cell)
{
    const uint32_t place = place_of(cell);
    return (uint32_t)roam->visits[place / 2] >> (place % 2 * 4) & MOST_VISITS;
}

/* When one count is full, all are halved, so that old visits fade. */
static void visit(struct roam *roam, struct cell cell)
{
    if (visits_to(roam, cell) == MOST_VISITS) {
        for (size_t i = 0; i < sizeof roam->visits; i++) {
            roam->visits[i] = roam->visits[i] >> 1 & 0x77;
        }
    }
    const uint32_t place = place_of(cell);
    roam->visits[place / 2] = (uint8_t)(roam->visits[place / 2] + (1U << (place % 2 * 4)));
}

static struct cell cell_along(struct cell from, struct point heading, float cells)
{
    return (struct cell){from.x + (uint32_t)lrintf(heading.x * cells),
                         from.z + (uint32_t)lrintf(heading.z * cells)};
}

/* The longer of its two parts is 1. */
static struct point heading_of(int look, struct random *random)
{
    const float along = look % 4 < 2 ? 1 : -1;
    const float aside = look < 4 ? 0 : random_between(random, -1, 1);
    return look % 2 == 0 ? (struct point){along, aside} : (struct point){aside, along};
}

struct leg {
    struct point heading;
    uint32_t cells;
    float appeal;
};

static void look_along(const struct roam *roam, const struct walls *walls, struct cell from,
                       struct point heading, float whim, struct leg *best)
{
    for (uint32_t cells = 1; cells <= LONGEST_LEG_CELLS; cells += 1 + cells / 2) {
        const struct cell to = cell_along(from, heading, (float)cells);
        if (to.x >= walls->cells_x || to.z >= walls->cells_z || !way_is_straight(walls, from, to)) {
            return;
        }
        const float appeal = whim * (float)cells / (float)(1U << 2 * visits_to(roam, to));
        *best = appeal > best->appeal ? (struct leg){heading, cells, appeal} : *best;
    }
}

struct cell roam_choose(struct roam *roam, const struct walls *walls, struct cell from,
                        struct random *random)
{
    struct leg best = {0};
    for (int look = 0; look < LOOKS; look++) {
        const struct point heading = heading_of(look, random);
        look_along(roam, walls, from, heading, random_between(random, 1, 2), &best);
    }
    for (uint32_t cells = 0; cells < best.cells; cells += PLACE_SIDE_CELLS) {
        visit(roam, cell_along(from, best.heading, (float)cells));
    }
    return cell_along(from, best.heading, (float)best.cells);
}
