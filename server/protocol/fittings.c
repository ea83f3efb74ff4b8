#include "protocol/fittings.h"

#include <string.h>

#include "rules/trail.h"

enum fog_status fittings_read_instance(const struct reading *reading, enum order_kind kind,
                                       const char *scene, uint64_t instance)
{
    reading->order->kind = kind;
    reading->order->instance = instance;
    const enum fog_status status = reading_scene(reading, scene);
    return status == FOG_OK ? scene_check_active(reading->order->scene, reading->error) : status;
}

enum fog_status fittings_read_id(const struct reading *reading, const char *id,
                                 char copy[FIXTURE_ID_SIZE])
{
    if (text_check_name(id, "id", reading->error) != FOG_OK) {
        return reading->error->status;
    }
    if (strlen(id) >= FIXTURE_ID_SIZE) {
        return error_fail(reading->error, FOG_OVER_LIMIT,
                          "the id \"%.32s...\" is past the limit of %d bytes", id,
                          FIXTURE_ID_SIZE - 1);
    }
    text_copy(copy, FIXTURE_ID_SIZE, id);
    return FOG_OK;
}

enum fog_status fittings_begin(const struct reading *reading, enum fixture_kind kind,
                               const char *scene, uint64_t instance, const char *id)
{
    reading->order->fixture.kind = kind;
    const enum fog_status status = fittings_read_instance(reading, ORDER_FIT, scene, instance);
    return status == FOG_OK ? fittings_read_id(reading, id, reading->order->fixture.id) : status;
}

enum fog_status fittings_finish(const struct reading *reading)
{
    const struct order *order = reading->order;
    return order->removes ? FOG_OK
                          : fixture_check(&order->fixture, &order->scene->plan, reading->error);
}

enum fog_status fittings_read_door(const struct reading *reading, const Fog__SetDoor *door)
{
    reading->order->fixture.terms.door.is_open = door->open != 0;
    const enum fog_status status =
        fittings_begin(reading, FIXTURE_DOOR, door->scene, door->instance, door->id);
    return status == FOG_OK ? fittings_finish(reading) : status;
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
        fittings_begin(reading, FIXTURE_WALL, wall->scene, wall->instance, wall->id);
    return status == FOG_OK ? fittings_finish(reading) : status;
}

enum fog_status fittings_read_ward(const struct reading *reading, const Fog__SetWard *ward)
{
    struct order *order = reading->order;
    order->fixture = (struct fixture){.x = ward->x, .y = ward->y, .z = ward->z};
    order->fixture.terms.ward.group = ward->group;
    order->fixture.terms.ward.radius = ward->radius;
    order->removes = ward->radius == 0;
    order->life_ms = ward->life_ms;
    if (fittings_begin(reading, FIXTURE_WARD, ward->scene, ward->instance, ward->id) != FOG_OK) {
        return reading->error->status;
    }
    order->fixture.floor = trail_find_floor(&order->scene->plan.rules, ward->y);
    return fittings_finish(reading);
}
