#include "formats/wall_reader.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

/* A tree takes many times the memory of its text, so its size is checked before it is built. */
static bool has_too_many_values(struct bytes text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) {
        count += text.data[i] == ',' || text.data[i] == '[' || text.data[i] == '{';
    }
    return count > LIMIT_WALL_VALUES;
}

enum fog_status wall_reader_parse_json(const struct wall_reader *reader, json_t **root)
{
    const char *path = reader->map->path;
    if (has_too_many_values(reader->file)) {
        return error_fail(reader->error, FOG_OVER_LIMIT,
                          "%s holds more than the limit of %d values; export less of the map or, "
                          "in Tiled, set the tile layer format to Base64",
                          path, LIMIT_WALL_VALUES);
    }
    json_error_t problem;
    *root = json_loadb((const char *)reader->file.data, reader->file.size,
                       JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &problem);
    if (*root == NULL) {
        return error_fail(reader->error, FOG_INVALID,
                          "%s:%d: this is not JSON in UTF-8 (%s); export it again", path,
                          problem.line, problem.text);
    }
    return FOG_OK;
}

enum fog_status wall_map_set_size(struct wall_map *map, double width, double depth,
                                  struct fog_error *error)
{
    if (!(width >= 1 && depth >= 1) || width != floor(width) || depth != floor(depth)) {
        return error_fail(error, FOG_INVALID,
                          "the map is %g x %g cells; each side must be a whole number from 1",
                          width, depth);
    }
    if (fmax(width, depth) > LIMIT_SCENE_SIDE_CELLS || width * depth > LIMIT_WALLED_CELLS) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "the map is %.10g x %.10g cells, and the limits are %d a side and %d in "
                          "all; split it or scale it down",
                          width, depth, LIMIT_SCENE_SIDE_CELLS, LIMIT_WALLED_CELLS);
    }
    map->width = (uint32_t)width;
    map->depth = (uint32_t)depth;
    return FOG_OK;
}

enum fog_status wall_map_add_point(struct wall_map *map, struct wall_shape *shape,
                                   struct wall_point point, struct fog_error *error)
{
    if (!(fabs(point.x) <= LIMIT_WALL_REACH && fabs(point.z) <= LIMIT_WALL_REACH)) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "the point (%g, %g) is more than %d cells from the origin; move or "
                          "delete it",
                          point.x, point.z, LIMIT_WALL_REACH);
    }
    if (map->points.count == LIMIT_WALL_POINTS) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "the map has more than the limit of %d points; simplify its walls",
                          LIMIT_WALL_POINTS);
    }
    shape->count++;
    return ARRAY_PUSH(&map->points, point) ? FOG_OK : error_no_memory(error);
}

enum fog_status wall_map_add_door(struct wall_map *map, const struct wall_door *door,
                                  struct fog_error *error)
{
    if (map->doors.count == LIMIT_DOORS) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "the map has more than the limit of %d doors; split it", LIMIT_DOORS);
    }
    return ARRAY_PUSH(&map->doors, *door) ? FOG_OK : error_no_memory(error);
}

bool wall_map_set_solid(struct wall_map *map, struct cell cell)
{
    if (map->solid == NULL) {
        map->solid = calloc((size_t)map->width * map->depth / 8 + 1, 1);
    }
    if (map->solid == NULL) {
        return false;
    }
    const size_t at = (size_t)cell.z * map->width + cell.x;
    map->solid[at / 8] |= (uint8_t)(1U << at % 8);
    return true;
}

void wall_map_warn(struct wall_map *map, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_prefix(warnings_add(&map->warnings, LIMIT_WALL_WARNINGS, format, arguments),
                 "%s: ", map->path);
    va_end(arguments);
}
