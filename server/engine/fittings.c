/* The orders that change an instance. */
#include "engine/attendance.h"
#include "engine/lookers.h"
#include "engine/orders.h"
#include "engine/runs.h"
#include "live/fixtures.h"

enum {
    FIXTURE_COST_CELLS = 64 /* Rebuilding walls goes through them all. */
};

static bool is_wall_as_ordered(const struct instance *instance, const struct order *order)
{
    const struct fixture *wanted = &order->fixture;
    const struct fitting *fitting = fixtures_find(instance, FIXTURE_WALL, wanted->id);
    if (fitting == NULL || order->removes) {
        return fitting == NULL && order->removes;
    }
    const struct fixture *wall = &fitting->fixture;
    return wall->floor == wanted->floor && wall->x == wanted->x && wall->z == wanted->z &&
           wall->to_x == wanted->to_x && wall->to_z == wanted->to_z;
}

/*
 * A crash may have come after a wall was moved or removed, and before all had looked. Where it
 * stood is lost, so if a stream begins with such an order and it is already so, everyone looks.
 */
static void finish_cut_short(const struct duty *duty, struct instance *instance)
{
    const struct scene_plan *plan = &instance->scene->plan;
    if (duty->stream->begun_number == 0 && duty->order->fixture.kind == FIXTURE_WALL &&
        (uint64_t)plan->geometry.cells_x * plan->geometry.cells_z <= LIMIT_WALLED_CELLS &&
        is_wall_as_ordered(instance, duty->order)) {
        for (uint32_t floor = 0; floor < plan->rules.floor_count; floor++) {
            presence_disturb(instance, floor, geometry_rect(&plan->geometry));
        }
    }
}

static enum fog_status change(const struct duty *duty, struct instance *instance)
{
    const struct order *order = duty->order;
    finish_cut_short(duty, instance);
    if (order->removes) {
        fixtures_remove(instance, order->fixture.kind, order->fixture.id);
        return FOG_OK;
    }
    struct fixture fixture = order->fixture;
    fixture.ends_ms = order->life_ms != 0 ? duty->engine->now.wall_ms + order->life_ms : 0;
    return fixtures_put(instance, &fixture, duty->error);
}

/*
 * Unlike other orders, it changes things before it waits, since there may be more to look again
 * than fit in memory or in one turn. If a crash cuts it short, it is sent again, and finishes.
 */
enum applied order_fit(struct duty *duty)
{
    const struct order *order = duty->order;
    struct instance *instance =
        attendance_open(duty->engine, order->scene, order->instance, duty->error);
    if (instance == NULL ||
        (duty->stream->begun_number != duty->number && change(duty, instance) != FOG_OK)) {
        return APPLIED_REFUSED;
    }
    duty->stream->begun_number = duty->number;
    duty->engine->looking += (instance->fixtures.count + 64) * FIXTURE_COST_CELLS;
    return lookers_serve(duty->engine, instance, duty->record, duty->waiter) ? APPLIED_ALL
                                                                             : APPLIED_WAITING;
}

enum applied order_close_instance(struct duty *duty)
{
    const struct order *order = duty->order;
    attendance_close(duty->engine, order->scene, order->instance);
    runs_close(duty->engine, order->scene, order->instance);
    return APPLIED_ALL;
}
