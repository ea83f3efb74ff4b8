#include "live/fixture.h"

#include <inttypes.h>
#include <math.h>

static enum fog_status check_wall(const struct fixture *wall, const struct scene_plan *plan,
                                  struct fog_error *error)
{
    const struct barrier barrier = fixture_barrier(wall);
    if ((uint64_t)plan->geometry.cells_x * plan->geometry.cells_z > LIMIT_WALLED_CELLS) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "scene \"%s\" is past the limit of %d cells for one with walls",
                          plan->name, LIMIT_WALLED_CELLS);
    }
    return barrier_check(&barrier, &plan->geometry, error);
}

static enum fog_status check_ward(const struct fixture *ward, const struct scene_plan *plan,
                                  struct fog_error *error)
{
    const float radius = ward->terms.ward.radius;
    struct cell cell;
    if (ward->terms.ward.group <= 0) {
        return error_fail(error, FOG_INVALID, "a ward needs a group, whose id must be positive");
    }
    if (!(radius > 0)) {
        return error_fail(error, FOG_INVALID, "the radius %g is not 0 or more", radius);
    }
    if (radius > LIMIT_RADIUS_CELLS * plan->geometry.cell_size) {
        return error_fail(error, FOG_OVER_LIMIT, "a radius of %g m is past the limit of %d cells",
                          radius, LIMIT_RADIUS_CELLS);
    }
    if (!geometry_find_cell(&plan->geometry, ward->x, ward->z, &cell)) {
        return error_fail(error, FOG_INVALID, "(%g, %g) is outside scene \"%s\"", ward->x, ward->z,
                          plan->name);
    }
    return FOG_OK;
}

enum fog_status fixture_check(const struct fixture *fixture, const struct scene_plan *plan,
                              struct fog_error *error)
{
    if (!isfinite(fixture->x) || !isfinite(fixture->y) || !isfinite(fixture->z)) {
        return error_fail(error, FOG_INVALID, "the position (%g, %g, %g) is not finite", fixture->x,
                          fixture->y, fixture->z);
    }
    if (fixture->floor >= plan->rules.floor_count) {
        return error_fail(error, FOG_NOT_FOUND,
                          "scene \"%s\" has no floor %" PRIu32 "; its highest is %" PRIu32,
                          plan->name, fixture->floor, plan->rules.floor_count - 1);
    }
    switch (fixture->kind) {
    case FIXTURE_DOOR:
        return layout_find_door(plan->rules.layout, fixture->id, error) ? FOG_OK : FOG_NOT_FOUND;
    case FIXTURE_WALL:
        return check_wall(fixture, plan, error);
    case FIXTURE_WARD:
        return check_ward(fixture, plan, error);
    default:
        return error_fail(error, FOG_INVALID, "it is of no known kind");
    }
}
