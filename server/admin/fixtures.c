/* The calls that list what stands in an instance: its doors, and what sources have changed. */
#include "live/fixtures.h"
#include "admin/handlers.h"
#include "admin/site.h"

enum {
    PAGE_ROWS = 1000
};

static json_t *describe_door(const struct door *door, const struct instance *instance)
{
    return json_pack("{s:s, s:i, s:o, s:o, s:b, s:b}", "id", door->id, "floor", (int)door->floor,
                     "x", json_float(door->x), "z", json_float(door->z), "open",
                     fixtures_door_is_open(instance, door), "starts_open", door->starts_open);
}

static enum fog_status list_doors(struct request *request)
{
    struct site site;
    const char *after = NULL;
    int64_t limit = PAGE_ROWS;
    if (site_read(request, &site) != FOG_OK ||
        request_text(request, "after", OPTIONAL, &after) != FOG_OK ||
        request_integer(request, "limit", OPTIONAL, 1, PAGE_ROWS, &limit) != FOG_OK) {
        return request->error.status;
    }
    const struct layout *layout = site.scene->plan.rules.layout;
    const struct door *last = after ? layout_find_door(layout, after, &request->error) : NULL;
    if (after != NULL && last == NULL) {
        return request->error.status;
    }
    json_t *list = json_array();
    for (size_t i = last ? (size_t)(last - layout->doors.items) + 1 : 0;
         layout != NULL && i < layout->doors.count && limit > 0; i++) {
        if (!site.names_floor || layout->doors.items[i].floor == site.floor) {
            list = json_append(list, describe_door(&layout->doors.items[i], site.instance));
            limit--;
        }
    }
    return request_answer(request, list);
}

const struct call_handler doors_call = {
    "doors", ROLES_READERS, " scene instance floor after limit ", .prepare = list_doors};

static json_t *describe_swing(const struct fixture *door)
{
    return json_pack("{s:b}", "open", door->terms.door.is_open);
}

static json_t *describe_wall(const struct fixture *wall)
{
    return json_pack("{s:o, s:o, s:s, s:o, s:o, s:b}", "x", json_float(wall->x), "z",
                     json_float(wall->z), "shape",
                     wall->terms.wall.barrier_kind == BARRIER_LINE ? "line" : "rect", "to_x",
                     json_float(wall->to_x), "to_z", json_float(wall->to_z), "breach",
                     wall->terms.wall.is_breach);
}

static json_t *describe_ward(const struct fixture *ward)
{
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "x", json_float(ward->x), "y",
                     json_float(ward->y), "z", json_float(ward->z), "group",
                     json_id((uint64_t)ward->terms.ward.group), "radius",
                     json_float(ward->terms.ward.radius));
}

/* A kind with no row has only the members that all have. */
static json_t *(*const describe_terms[FIXTURE_KINDS])(const struct fixture *fixture) = {
    [FIXTURE_DOOR] = describe_swing,
    [FIXTURE_WALL] = describe_wall,
    [FIXTURE_WARD] = describe_ward,
};

static json_t *describe_fixture(const struct fixture *fixture)
{
    json_t *object = json_pack(
        "{s:s, s:s, s:I, s:i, s:o}", "kind", fixture_kind_name(fixture->kind), "id", fixture->id,
        "sequence", (json_int_t)fixture->sequence, "floor", (int)fixture->floor, "ends_ms",
        fixture->ends_ms ? json_integer(fixture->ends_ms) : json_null());
    return describe_terms[fixture->kind]
               ? json_merge(object, describe_terms[fixture->kind](fixture))
               : object;
}

static enum fog_status list_fixtures(struct request *request)
{
    struct site site;
    int64_t after = 0;
    int64_t limit = PAGE_ROWS;
    if (site_read(request, &site) != FOG_OK ||
        request_integer(request, "after", OPTIONAL, 0, INT64_MAX, &after) != FOG_OK ||
        request_integer(request, "limit", OPTIONAL, 1, PAGE_ROWS, &limit) != FOG_OK) {
        return request->error.status;
    }
    json_t *list = json_array();
    if (site.instance == NULL) {
        return request_answer(request, list);
    }
    LIST_EACH (link, &site.instance->fittings) {
        const struct fixture *fixture = &CONTAINER_OF(link, struct fitting, link)->fixture;
        if (fixture->sequence > (uint64_t)after &&
            (!site.names_floor || fixture->floor == site.floor) && limit-- > 0) {
            list = json_append(list, describe_fixture(fixture));
        }
    }
    return request_answer(request, list);
}

const struct call_handler fixtures_call = {
    "fixtures", ROLES_READERS, " scene instance floor after limit ", .prepare = list_fixtures};
