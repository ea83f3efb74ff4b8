/* A Tiled object, as a wall or a door. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "formats/wall_tiled.h"

enum {
    ELLIPSE_CORNERS = 32
};

/* An object being traced. Its own points are in pixels from its position, before it is turned. */
struct pen {
    const struct tiled *tiled;
    struct wall_point position; /* In map cells. */
    double turn_radians;
    struct wall_shape shape;
    enum fog_status status;
};

static void draw_to(struct pen *pen, double x, double y)
{
    const struct tiled *tiled = pen->tiled;
    const double cosine = cos(pen->turn_radians);
    const double sine = sin(pen->turn_radians);
    const struct wall_point point = {pen->position.x + (x * cosine - y * sine) / tiled->tile_px.x,
                                     pen->position.z + (x * sine + y * cosine) / tiled->tile_px.z};
    if (pen->status == FOG_OK) {
        pen->status = isnan(point.x + point.z)
                          ? error_fail(tiled->error, FOG_INVALID,
                                       "its position, size, rotation and points must be numbers")
                          : wall_map_add_point(tiled->map, &pen->shape, point, tiled->error);
    }
}

static void draw_points(struct pen *pen, const json_t *points, bool is_closed)
{
    const size_t count = json_array_size(points);
    for (size_t i = 0; count > 1 && i < count + is_closed; i++) {
        const json_t *point = json_array_get(points, i % count);
        draw_to(pen, tiled_number(point, "x"), tiled_number(point, "y"));
    }
}

static void draw_rectangle(struct pen *pen, double top, double width, double height)
{
    pen->shape.is_solid = true;
    draw_to(pen, 0, top);
    draw_to(pen, width, top);
    draw_to(pen, width, top + height);
    draw_to(pen, 0, top + height);
}

static void draw_ellipse(struct pen *pen, double width, double height)
{
    pen->shape.is_solid = true;
    for (int i = 0; i < ELLIPSE_CORNERS; i++) {
        const double angle = 2 * M_PI * i / ELLIPSE_CORNERS;
        draw_to(pen, width * (1 + cos(angle)) / 2, height * (1 + sin(angle)) / 2);
    }
}

static void draw_object(struct pen *pen, const json_t *object, bool is_door)
{
    const struct tiled *tiled = pen->tiled;
    const json_t *polygon = json_object_get(object, "polygon");
    const json_t *polyline = json_object_get(object, "polyline");
    const double width = tiled_number(object, "width");
    const double height = tiled_number(object, "height");
    if (polygon != NULL || polyline != NULL) {
        draw_points(pen, polygon != NULL ? polygon : polyline, polygon != NULL);
    } else if (json_object_get(object, "gid") != NULL) {
        /* A tile stands on its position. */
        const double side = height != 0 ? height : tiled->tile_px.z;
        draw_rectangle(pen, -side, width != 0 ? width : tiled->tile_px.x, side);
    } else if (width == 0 && height == 0) {
        /* A point is only a marker, unless it marks a door: then the door is its tile. */
        if (is_door) {
            pen->position = (struct wall_point){floor(pen->position.x), floor(pen->position.z)};
            pen->turn_radians = 0;
            draw_rectangle(pen, 0, tiled->tile_px.x, tiled->tile_px.z);
        }
    } else if (json_is_true(json_object_get(object, "ellipse"))) {
        draw_ellipse(pen, width, height);
    } else {
        draw_rectangle(pen, 0, width, height);
    }
}

static enum fog_status read_open(const json_t *object, bool *is_open, struct fog_error *error)
{
    const json_t *properties = json_object_get(object, "properties");
    for (size_t i = 0; i < json_array_size(properties); i++) {
        const json_t *property = json_array_get(properties, i);
        if (strcasecmp(tiled_text(property, "name"), "open") != 0) {
            continue;
        }
        const json_t *value = json_object_get(property, "value");
        const char *word = tiled_text(property, "value");
        *is_open = json_is_true(value) || strcasecmp(word, "true") == 0;
        if (!*is_open && !json_is_false(value) && strcasecmp(word, "false") != 0) {
            return error_fail(error, FOG_INVALID,
                              "its property open must be a bool: true or false");
        }
    }
    return FOG_OK;
}

static enum fog_status add_door(const struct tiled *tiled, const json_t *object,
                                struct wall_shape shape)
{
    struct wall_door door = {.cuts_walls = true, .shape = shape};
    const char *name = tiled_text(object, "name");
    const double id = tiled_number(object, "id");
    if (name[0] == '\0') {
        /* Tiled's own id stays with the object while others come and go. */
        snprintf(door.id, sizeof door.id, "door-%.10g",
                 id > 0 ? id : (double)tiled->map->doors.count + 1);
    } else if (strlen(name) >= sizeof door.id) {
        return error_fail(tiled->error, FOG_OVER_LIMIT,
                          "a door's name may have %zu bytes; shorten it", sizeof door.id - 1);
    } else {
        text_copy(door.id, sizeof door.id, name);
    }
    enum fog_status status = text_check_name(door.id, "door name", tiled->error);
    if (status == FOG_OK) {
        status = read_open(object, &door.starts_open, tiled->error);
    }
    return status == FOG_OK ? wall_map_add_door(tiled->map, &door, tiled->error) : status;
}

static enum fog_status read_object(const struct tiled *tiled, const struct tiled_layer *layer,
                                   const json_t *object, bool is_door)
{
    if (json_object_get(object, "template") != NULL) {
        return error_fail(tiled->error, FOG_INVALID,
                          "its shape is in a template, which is not read; detach it, or export "
                          "with \"Detach templates\" on");
    }
    if (json_object_get(object, "text") != NULL) {
        return FOG_OK;
    }
    struct pen pen = {
        .tiled = tiled,
        .position = {tiled_number(object, "x") / tiled->tile_px.x + layer->offset.x -
                         tiled->origin.x,
                     tiled_number(object, "y") / tiled->tile_px.z + layer->offset.z -
                         tiled->origin.z},
        .turn_radians = tiled_number(object, "rotation") * M_PI / 180,
        .shape = {.first = tiled->map->points.count},
    };
    if (tiled->is_isometric && (pen.turn_radians != 0 || json_object_get(object, "gid") != NULL)) {
        return error_fail(tiled->error, FOG_INVALID,
                          "on an isometric map, a tile or a rotated shape does not lie on the "
                          "ground; draw it as a polygon with no rotation");
    }
    draw_object(&pen, object, is_door);
    if (pen.status != FOG_OK || pen.shape.count == 0) {
        return pen.status;
    }
    if (is_door) {
        return add_door(tiled, object, pen.shape);
    }
    return ARRAY_PUSH(&tiled->map->shapes, pen.shape) ? FOG_OK : error_no_memory(tiled->error);
}

enum fog_status tiled_read_object(const struct tiled *tiled, const struct tiled_layer *layer,
                                  const json_t *object, bool is_door)
{
    const enum fog_status status = read_object(tiled, layer, object, is_door);
    if (status != FOG_OK) {
        error_prefix(tiled->error, "object %.10g: ", tiled_number(object, "id"));
        tiled_blame(tiled, layer, object);
    }
    return status;
}
