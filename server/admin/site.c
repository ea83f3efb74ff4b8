#include "admin/site.h"

#include "engine/attendance.h"

enum fog_status site_read(struct request *request, struct site *site)
{
    int64_t floor = 0;
    *site = (struct site){0};
    if (request_scene(request, REQUIRED, &site->scene) != FOG_OK ||
        request_instance(request, "instance", &site->number) != FOG_OK ||
        request_integer(request, "floor", OPTIONAL, 0, INT32_MAX, &floor) != FOG_OK ||
        scene_check_floor(site->scene, floor, &request->error) != FOG_OK) {
        return request->error.status;
    }
    site->floor = (uint32_t)floor;
    site->names_floor = request_has(request, "floor");
    site->instance = instance_find(&request->admin->engine->live, site->scene, site->number);
    return FOG_OK;
}

const struct scene *site_of_character(const struct request *request,
                                      const struct character *character)
{
    const struct scene *scene = attendance_find_scene(request->admin->engine, character);
    return scene && claims_allow_scene(request->caller, scene->plan.name) ? scene : NULL;
}

json_t *json_append_run(json_t *array, struct cell_run run)
{
    return json_append(json_append(array, json_integer(run.first)), json_integer(run.count));
}
