#include "sight/way.h"

#include <math.h>
#include <stdlib.h>

#include "sight/detour.h"

/* How far into a solid cell one may stand, in cells. */
#define LEEWAY (1.0 / 3)

/* What that saves in turning about the end of a wall: once on each leg, and twice across it. */
#define CLIPPED_CELLS (4 * LEEWAY)

/* The cells that the line between two centres passes through. */
struct ray {
    struct cell at;
    uint32_t step_x; /* 1 or, wrapping round, -1. */
    uint32_t step_z;
    int32_t span_x;
    int32_t span_z;
    int32_t lead; /* Positive if it next leaves its cell along X, and 0 if by a corner. */
};

static struct ray ray_between(struct cell from, struct cell to)
{
    const int32_t span_x = abs((int32_t)to.x - (int32_t)from.x);
    const int32_t span_z = abs((int32_t)to.z - (int32_t)from.z);
    return (struct ray){.at = from,
                        .step_x = to.x < from.x ? UINT32_MAX : 1,
                        .step_z = to.z < from.z ? UINT32_MAX : 1,
                        .span_x = span_x,
                        .span_z = span_z,
                        .lead = span_x - span_z};
}

/* By a side. It passes a corner in two steps, the first along X. */
static void ray_advance(struct ray *ray)
{
    if (ray->lead >= 0) {
        ray->at.x += ray->step_x;
        ray->lead -= 2 * ray->span_z;
    } else {
        ray->at.z += ray->step_z;
        ray->lead += 2 * ray->span_x;
    }
}

bool way_is_straight(const struct walls *walls, struct cell from, struct cell to)
{
    if (walls == NULL) {
        return true;
    }
    if (walls_have(walls, WALL_SOLID, from)) {
        return false;
    }
    struct ray ray = ray_between(from, to);
    for (int32_t steps = ray.span_x + ray.span_z; steps > 0; steps--) {
        const struct cell at = ray.at;
        if (ray.lead == 0) {
            const struct cell beside = {at.x, at.z + ray.step_z};
            if (!way_can_step(walls, at, beside) ||
                way_is_parted(walls, beside, (struct cell){at.x + ray.step_x, beside.z})) {
                return false;
            }
        }
        ray_advance(&ray);
        if (!way_can_step(walls, at, ray.at)) {
            return false;
        }
    }
    return true;
}

/* Along one axis: the cell that a point is in, and the neighbour that is nearer to it. */
struct standing {
    uint32_t cell;
    uint32_t neighbour;
    double gap; /* To the neighbour, in cells. INFINITY if that is off the grid. */
};

static struct standing standing_at(float cells, uint32_t count)
{
    const float place = cells > 0 ? MIN_OF(cells, (float)count) : 0;
    const uint32_t cell = MIN_OF((uint32_t)place, count - 1);
    const double into = (double)place - cell;
    const uint32_t neighbour = into < 0.5 ? cell - 1 : cell + 1;
    return (struct standing){cell, neighbour,
                             neighbour < count ? MIN_OF(into, 1 - into) : INFINITY};
}

static bool is_parted_via(const struct walls *walls, struct cell from, struct cell via,
                          struct cell to)
{
    return way_is_parted(walls, from, via) || way_is_parted(walls, via, to);
}

struct cell way_find_cell(const struct geometry *geometry, const struct walls *walls,
                          struct point point)
{
    const struct standing x =
        standing_at((point.x - geometry->min_x) / geometry->cell_size, geometry->cells_x);
    const struct standing z =
        standing_at((point.z - geometry->min_z) / geometry->cell_size, geometry->cells_z);
    const struct cell cell = {x.cell, z.cell};
    if (walls == NULL || !walls_have(walls, WALL_SOLID, cell)) {
        return cell;
    }
    const struct cell along_x = {x.neighbour, z.cell};
    const struct cell along_z = {x.cell, z.neighbour};
    const bool may_go_x = x.gap < LEEWAY && way_can_step(walls, cell, along_x);
    const bool may_go_z = z.gap < LEEWAY && way_can_step(walls, cell, along_z);
    if (may_go_x || may_go_z) {
        return may_go_x && (!may_go_z || x.gap <= z.gap) ? along_x : along_z;
    }
    const struct cell across = {x.neighbour, z.neighbour};
    const bool may_go_across = hypot(x.gap, z.gap) < LEEWAY &&
                               !walls_have(walls, WALL_SOLID, across) &&
                               !(is_parted_via(walls, cell, along_x, across) &&
                                 is_parted_via(walls, cell, along_z, across));
    return may_go_across ? across : cell;
}

/* Moves `from` to the first open cell towards an open one. False if a thin wall comes first. */
static bool step_out(const struct walls *walls, struct cell *from, struct cell to)
{
    struct ray ray = ray_between(*from, to);
    for (; walls_have(walls, WALL_SOLID, *from); *from = ray.at) {
        ray_advance(&ray);
        if (way_is_parted(walls, *from, ray.at)) {
            return false;
        }
    }
    return true;
}

double way_measure(const struct geometry *geometry, const struct walls *walls, struct point from,
                   struct point to, double most, uint64_t *work)
{
    const double dx = (double)to.x - from.x;
    const double dz = (double)to.z - from.z;
    const double straight = sqrt(dx * dx + dz * dz);
    if (straight > most) {
        return INFINITY;
    }
    if (walls == NULL) {
        return straight;
    }
    struct cell first = way_find_cell(geometry, walls, from);
    const struct cell last = way_find_cell(geometry, walls, to);
    const struct ray ray = ray_between(first, last);
    *work += (uint64_t)(ray.span_x + ray.span_z);
    if (walls_have(walls, WALL_SOLID, last) || !step_out(walls, &first, last)) {
        return INFINITY;
    }
    if (way_is_straight(walls, first, last)) {
        return straight;
    }
    const double most_cells = (most / geometry->cell_size + CLIPPED_CELLS) * DETOUR_MOST_EXCESS;
    const double cells = detour_measure(walls, first, last, most_cells, work);
    return fmax(straight, (cells / DETOUR_MOST_EXCESS - CLIPPED_CELLS) * geometry->cell_size);
}
