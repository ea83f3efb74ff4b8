/* The commands that change an instance's doors, walls and wards. */
#include "client/c/commands.h"
#include "client/c/options.h"

enum fog_status fog_set_door(struct fog_client *client, const char *scene, uint64_t instance,
                             const char *id, bool is_open, struct fog_error *error)
{
    Fog__SetDoor set = FOG__SET_DOOR__INIT;
    set.instance = instance;
    set.open = is_open;
    const enum fog_status status = take_names(&set.scene, scene, &set.id, id, "door id", error);
    return status != FOG_OK ? status : queue(client, COMMAND(SET_DOOR, set_door, &set), 0, error);
}

static enum fog_status take_shape(Fog__SetWall *set, const struct fog_wall *wall, Fog__Rect *rect,
                                  Fog__Line *line, struct fog_error *error)
{
    switch (wall->shape) {
    case FOG_WALL_UNDO:
        /* A forgotten shape must not take away the wall that it was meant to move. */
        if (wall->x != 0 || wall->z != 0 || wall->width != 0 || wall->depth != 0 ||
            wall->to_x != 0 || wall->to_z != 0) {
            return error_fail(error, FOG_INVALID,
                              "the wall has a place or size, but no shape; set its shape");
        }
        return FOG_OK;
    case FOG_WALL_RECT:
        *rect = (Fog__Rect){PROTOBUF_C_MESSAGE_INIT(&fog__rect__descriptor), wall->x, wall->z,
                            wall->width, wall->depth};
        set->shape_case = FOG__SET_WALL__SHAPE_RECT;
        set->rect = rect;
        return FOG_OK;
    case FOG_WALL_LINE:
        *line = (Fog__Line){PROTOBUF_C_MESSAGE_INIT(&fog__line__descriptor), wall->x, wall->z,
                            wall->to_x, wall->to_z};
        set->shape_case = FOG__SET_WALL__SHAPE_LINE;
        set->line = line;
        return FOG_OK;
    }
    return error_fail(error, FOG_INVALID, "%d is not a fog_wall_shape", (int)wall->shape);
}

enum fog_status fog_set_wall(struct fog_client *client, const struct fog_wall *wall,
                             struct fog_error *error)
{
    struct fog_wall known;
    enum fog_status status = client_options_read(&known, sizeof known, wall, error);
    Fog__Rect rect;
    Fog__Line line;
    Fog__SetWall set = FOG__SET_WALL__INIT;
    set.instance = known.instance;
    set.floor = known.floor;
    set.breach = (known.flags & FOG_BREACH) != 0;
    if (status == FOG_OK) {
        status = take_names(&set.scene, known.scene, &set.id, known.id, "wall id", error);
    }
    if (status == FOG_OK) {
        status = take_shape(&set, &known, &rect, &line, error);
    }
    return status != FOG_OK ? status : queue(client, COMMAND(SET_WALL, set_wall, &set), 0, error);
}

enum fog_status fog_set_ward(struct fog_client *client, const struct fog_ward *ward,
                             struct fog_error *error)
{
    struct fog_ward known;
    enum fog_status status = client_options_read(&known, sizeof known, ward, error);
    Fog__SetWard set = FOG__SET_WARD__INIT;
    set.instance = known.instance;
    set.group = known.group;
    set.x = known.x;
    set.y = known.y;
    set.z = known.z;
    set.radius = known.radius;
    set.life_ms = known.life_ms;
    if (status == FOG_OK) {
        status = take_names(&set.scene, known.scene, &set.id, known.id, "ward id", error);
    }
    return status != FOG_OK ? status : queue(client, COMMAND(SET_WARD, set_ward, &set), 0, error);
}
