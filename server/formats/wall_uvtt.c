/*
 * Universal VTT. Its points are in cells of the designer's whole level, of which the file's map is
 * the part that starts at map_origin.
 */
#include <math.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "formats/wall_reader.h"

struct level {
    struct wall_map *map;
    struct wall_point origin;
    struct fog_error *error;
};

typedef enum fog_status read_item_fn(const struct level *level, const json_t *item, size_t number);

static enum fog_status read_point(const struct level *level, const json_t *object, const char *what,
                                  struct wall_point *point)
{
    const json_t *x = json_object_get(object, "x");
    const json_t *y = json_object_get(object, "y");
    *point = (struct wall_point){json_number_value(x) - level->origin.x,
                                 json_number_value(y) - level->origin.z};
    return json_is_number(x) && json_is_number(y)
               ? FOG_OK
               : error_fail(level->error, FOG_INVALID, "%s must have numbers for x and y", what);
}

static enum fog_status read_flag(const struct level *level, const json_t *item, const char *key,
                                 bool *flag)
{
    const json_t *value = json_object_get(item, key);
    *flag = !json_is_false(value);
    return value == NULL || json_is_boolean(value)
               ? FOG_OK
               : error_fail(level->error, FOG_INVALID, "%s must be true or false", key);
}

static enum fog_status read_line(const struct level *level, const json_t *points,
                                 struct wall_shape *shape)
{
    *shape = (struct wall_shape){.first = level->map->points.count};
    enum fog_status status =
        json_is_array(points) ? FOG_OK
                              : error_fail(level->error, FOG_INVALID, "it has no list of points");
    for (size_t i = 0; i < json_array_size(points) && status == FOG_OK; i++) {
        struct wall_point point;
        status = read_point(level, json_array_get(points, i), "each point", &point);
        if (status == FOG_OK) {
            status = wall_map_add_point(level->map, shape, point, level->error);
        }
    }
    return status;
}

static enum fog_status read_wall(const struct level *level, const json_t *item, size_t number)
{
    (void)number;
    struct wall_shape shape;
    const enum fog_status status = read_line(level, item, &shape);
    if (status != FOG_OK || shape.count < 2) {
        return status;
    }
    return ARRAY_PUSH(&level->map->shapes, shape) ? FOG_OK : error_no_memory(level->error);
}

static enum fog_status read_portal(const struct level *level, const json_t *item, size_t number)
{
    const json_t *bounds = json_object_get(item, "bounds");
    if (json_array_size(bounds) != 2) {
        return error_fail(level->error, FOG_INVALID, "bounds must be the door's two ends");
    }
    struct wall_door door = {0};
    bool is_closed = true;
    enum fog_status status = read_line(level, bounds, &door.shape);
    if (status == FOG_OK) {
        status = read_flag(level, item, "closed", &is_closed);
    }
    if (status != FOG_OK) {
        return status;
    }
    snprintf(door.id, sizeof door.id, "door-%zu", number);
    door.starts_open = !is_closed;
    return wall_map_add_door(level->map, &door, level->error);
}

static enum fog_status read_amount(const struct level *level, const json_t *item, const char *key,
                                   double usual, float *amount)
{
    const json_t *value = json_object_get(item, key);
    const double number = json_is_number(value) ? json_number_value(value)
                          : value == NULL       ? usual
                                                : NAN;
    if (!(number >= 0 && number <= LIMIT_WALL_REACH)) {
        return error_fail(level->error, FOG_INVALID, "%s must be a number from 0 to %d", key,
                          LIMIT_WALL_REACH);
    }
    *amount = (float)number;
    return FOG_OK;
}

static enum fog_status read_colour(const struct level *level, const json_t *value, uint32_t *colour)
{
    const char *text = value == NULL           ? "ffffff"
                       : json_is_string(value) ? json_string_value(value)
                                               : "";
    text += text[0] == '#';
    const size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (text[digits] != '\0' || (digits != 6 && digits != 8)) {
        return error_fail(level->error, FOG_INVALID, "color must be text in hex, as AARRGGBB");
    }
    *colour = (uint32_t)strtoul(text + digits - 6, NULL, 16);
    return FOG_OK;
}

static enum fog_status read_light(const struct level *level, const json_t *item, size_t number)
{
    if (number > LIMIT_WALL_LAMPS) {
        return error_fail(level->error, FOG_OVER_LIMIT, "the limit is %d lights; split the map",
                          LIMIT_WALL_LAMPS);
    }
    struct lamp lamp = {0};
    struct wall_point at;
    if (read_point(level, json_object_get(item, "position"), "position", &at) != FOG_OK ||
        read_amount(level, item, "range", NAN, &lamp.range) != FOG_OK ||
        read_amount(level, item, "intensity", 1, &lamp.intensity) != FOG_OK ||
        read_colour(level, json_object_get(item, "color"), &lamp.colour) != FOG_OK ||
        read_flag(level, item, "shadows", &lamp.casts_shadows) != FOG_OK) {
        return FOG_INVALID;
    }
    if (fmax(fabs(at.x), fabs(at.z)) > LIMIT_WALL_REACH) {
        return error_fail(level->error, FOG_OVER_LIMIT,
                          "it is more than %d cells from the origin; move or delete it",
                          LIMIT_WALL_REACH);
    }
    snprintf(lamp.id, sizeof lamp.id, "light-%zu", number);
    lamp.x = (float)at.x;
    lamp.z = (float)at.z;
    return ARRAY_PUSH(&level->map->lamps, lamp) ? FOG_OK : error_no_memory(level->error);
}

static enum fog_status read_list(const struct level *level, const json_t *root, const char *key,
                                 read_item_fn *read_item)
{
    const json_t *list = json_object_get(root, key);
    if (list != NULL && !json_is_null(list) && !json_is_array(list)) {
        return error_fail(level->error, FOG_INVALID, "%s must be a list", key);
    }
    for (size_t i = 0; i < json_array_size(list); i++) {
        const enum fog_status status = read_item(level, json_array_get(list, i), i + 1);
        if (status != FOG_OK) {
            error_prefix(level->error, "item %zu of %s: ", i + 1, key);
            return status;
        }
    }
    return FOG_OK;
}

static enum fog_status read_resolution(struct level *level, const json_t *resolution)
{
    if (!json_is_object(resolution)) {
        return error_fail(level->error, FOG_INVALID,
                          "it has no resolution, so it is not a Universal VTT map");
    }
    const json_t *given = json_object_get(resolution, "map_origin");
    struct wall_point size;
    struct wall_point origin = {0};
    if (read_point(level, json_object_get(resolution, "map_size"), "map_size", &size) != FOG_OK ||
        (given != NULL && read_point(level, given, "map_origin", &origin) != FOG_OK)) {
        return FOG_INVALID;
    }
    level->origin = origin;
    return wall_map_set_size(level->map, ceil(size.x), ceil(size.z), level->error);
}

/* Some programs embed WebP or JPEG instead, which is passed over. The walls do not need it. */
static enum fog_status keep_picture(const struct level *level, const json_t *image)
{
    static const char png_signature[] = "iVBORw0KGg";
    const char *text = json_string_value(image);
    if (text == NULL || strncmp(text, png_signature, strlen(png_signature)) != 0) {
        return FOG_OK;
    }
    const size_t length = json_string_length(image);
    uint8_t *bytes = buffer_reserve(&level->map->picture, length);
    size_t size = 0;
    if (bytes == NULL) {
        return error_no_memory(level->error);
    }
    if (sodium_base642bin(bytes, length, text, length, "\r\n", &size, NULL,
                          sodium_base64_VARIANT_ORIGINAL) == 0) {
        buffer_advance(&level->map->picture, size);
    }
    return FOG_OK;
}

enum fog_status wall_uvtt_read(const struct wall_reader *reader)
{
    static const struct {
        const char *key;
        read_item_fn *read_item;
    } lists[] = {
        {"line_of_sight", read_wall},
        {"objects_line_of_sight", read_wall},
        {"portals", read_portal},
        {"lights", read_light},
    };
    json_t *root;
    enum fog_status status = wall_reader_parse_json(reader, &root);
    if (status != FOG_OK) {
        return status;
    }
    struct level level = {.map = reader->map, .error = reader->error};
    status = read_resolution(&level, json_object_get(root, "resolution"));
    for (size_t i = 0; i < COUNT_OF(lists) && status == FOG_OK; i++) {
        status = read_list(&level, root, lists[i].key, lists[i].read_item);
    }
    if (status == FOG_OK && reader->options.keeps_picture) {
        status = keep_picture(&level, json_object_get(root, "image"));
    }
    if (status != FOG_OK) {
        error_prefix(reader->error, "%s: ", reader->map->path);
    }
    json_decref(root);
    return status;
}
