#include "admin/site.h"

enum fog_status site_read(struct request *request, struct site *site)
{
    int64_t floor = 0;
    int64_t number = 0;
    *site = (struct site){0};
    if (request_scene(request, REQUIRED, &site->scene) != FOG_OK ||
        request_integer(request, "instance", OPTIONAL, 0, INT64_MAX, &number) != FOG_OK ||
        request_integer(request, "floor", OPTIONAL, 0, INT32_MAX, &floor) != FOG_OK ||
        scene_check_floor(site->scene, floor, &request->error) != FOG_OK) {
        return request->error.status;
    }
    site->number = (uint64_t)number;
    site->floor = (uint32_t)floor;
    site->instance = instance_find(&request->admin->engine->live, site->scene, site->number);
    return FOG_OK;
}

json_t *json_append_run(json_t *array, struct cell_run run)
{
    return json_append(json_append(array, json_integer(run.first)), json_integer(run.count));
}
