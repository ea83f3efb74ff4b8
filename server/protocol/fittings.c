#include "protocol/fittings.h"

#include <string.h>

#include "rules/trail.h"

static enum fog_status begin(const struct reading *reading, enum fixture_kind kind,
                             const char *scene, uint64_t instance, const char *id)
{
    struct order *order = reading->order;
    order->kind = ORDER_FIT;
    order->instance = instance;
    order->fixture.kind = kind;
    if (reading_scene(reading, scene) != FOG_OK ||
        scene_check_active(order->scene, reading->error) != FOG_OK ||
        text_check_name(id, "id", reading->error) != FOG_OK) {
        return reading->error->status;
    }
    if (strlen(id) >= FIXTURE_ID_SIZE) {
        return error_fail(reading->error, FOG_OVER_LIMIT,
                          "the id \"%.32s...\" is past the limit of %d bytes", id,
                          FIXTURE_ID_SIZE - 1);
    }
    text_copy(order->fixture.id, sizeof order->fixture.id, id);
    return FOG_OK;
}

static enum fog_status finish(const struct reading *reading)
{
    const struct order *order = reading->order;
    return order->removes ? FOG_OK
                          : fixture_check(&order->fixture, &order->scene->plan, reading->error);
}

enum fog_status fittings_read_door(const struct reading *reading, const Fog__SetDoor *door)
{
    reading->order->fixture.terms.door.is_open = door->open != 0;
    const enum fog_status status =
        begin(reading, FIXTURE_DOOR, door->scene, door->instance, door->id);
    return status == FOG_OK ? finish(reading) : status;
}

enum fog_status fittings_read_wall(const struct reading *reading, const Fog__SetWall *wall)
{
    struct fixture *fixture = &reading->order->fixture;
    struct barrier barrier = {0};
    if (wall->shape_case == FOG__SET_WALL__SHAPE_RECT) {
        const Fog__Rect *rect = wall->rect;
        if (!(rect->width > 0 && rect->depth > 0)) {
            return error_fail(reading->error, FOG_INVALID,
                              "a rectangle needs a width and a depth above 0");
        }
        barrier = (struct barrier){BARRIER_BLOCK, rect->x, rect->z, rect->x + rect->width,
                                   rect->z + rect->depth};
    } else if (wall->shape_case == FOG__SET_WALL__SHAPE_LINE) {
        const Fog__Line *line = wall->line;
        barrier =
            (struct barrier){BARRIER_LINE, line->from_x, line->from_z, line->to_x, line->to_z};
    } else if (wall->base.n_unknown_fields > 0) {
        return error_fail(reading->error, FOG_INVALID, "the shape is newer than this daemon");
    }
    *fixture = (struct fixture){.floor = wall->floor,
                                .x = barrier.from_x,
                                .z = barrier.from_z,
                                .to_x = barrier.to_x,
                                .to_z = barrier.to_z};
    fixture->terms.wall.barrier_kind = (uint8_t)barrier.kind;
    fixture->terms.wall.is_breach = wall->breach != 0;
    reading->order->removes = wall->shape_case == FOG__SET_WALL__SHAPE__NOT_SET;
    const enum fog_status status =
        begin(reading, FIXTURE_WALL, wall->scene, wall->instance, wall->id);
    return status == FOG_OK ? finish(reading) : status;
}

enum fog_status fittings_read_ward(const struct reading *reading, const Fog__SetWard *ward)
{
    struct order *order = reading->order;
    order->fixture = (struct fixture){.x = ward->x, .y = ward->y, .z = ward->z};
    order->fixture.terms.ward.group = ward->group;
    order->fixture.terms.ward.radius = ward->radius;
    order->removes = ward->radius == 0;
    order->life_ms = ward->life_ms;
    if (begin(reading, FIXTURE_WARD, ward->scene, ward->instance, ward->id) != FOG_OK) {
        return reading->error->status;
    }
    order->fixture.floor = trail_find_floor(&order->scene->plan.rules, ward->y);
    return finish(reading);
}
