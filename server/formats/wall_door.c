/* Works out which pieces each of a wall map's doors comes to. */
#include <math.h>
#include <stdlib.h>

#include "formats/wall_reader.h"
#include "formats/wall_shape.h"

struct hanging {
    const struct wall_frame *frame;
    const struct walls *walls;
    struct walls *taken; /* By this door or an earlier one. */
    size_t steps;        /* Spent on all doors so far. */
    bool cuts_walls;
    struct wall_pieces pieces;
    enum fog_status status; /* Once it fails, nothing more is taken. */
};

static bool step(struct hanging *hanging)
{
    if (hanging->status == FOG_OK && ++hanging->steps > LIMIT_DOOR_PIECES) {
        hanging->status = FOG_OVER_LIMIT;
    }
    return hanging->status == FOG_OK;
}

static void take(struct hanging *hanging, struct wall_piece piece)
{
    if (walls_have(hanging->taken, piece.kind, piece.cell) ||
        (!hanging->cuts_walls && walls_have(hanging->walls, piece.kind, piece.cell))) {
        return;
    }
    if (walls_set(hanging->taken, piece, true) != FOG_OK || !ARRAY_PUSH(&hanging->pieces, piece)) {
        hanging->status = FOG_NO_MEMORY;
    }
}

static void take_wall(struct hanging *hanging, enum wall_kind kind, uint32_t x, uint32_t z)
{
    const struct walls *walls = hanging->walls;
    if (x < walls->cells_x && z < walls->cells_z && walls_have(walls, kind, (struct cell){x, z})) {
        take(hanging, (struct wall_piece){{x, z}, kind});
    }
}

static void take_cells(struct hanging *hanging, struct wall_span span, uint32_t z)
{
    for (uint32_t x = span.first; x < span.end && step(hanging); x++) {
        take(hanging, (struct wall_piece){{x, z}, WALL_SOLID});
    }
}

/* The thin walls under a solid door are those that cross it, not those along its jambs. */
static void take_area(struct hanging *hanging, struct wall_shape shape, struct wall_box box)
{
    const struct wall_frame *frame = hanging->frame;
    const struct wall_span rows = wall_span_between(box.low.z, box.high.z, frame->grid.cells_z);
    const double wider_by = (box.high.x - box.low.x) - (box.high.z - box.low.z);
    for (uint32_t z = rows.first; z < rows.end && step(hanging); z++) {
        const struct wall_span span = wall_shape_span(frame, shape, z);
        take_cells(hanging, span, z);
        for (uint32_t x = span.first; x < span.end; x++) {
            if (x > span.first || wider_by <= 0) {
                take_wall(hanging, WALL_LOW_X, x, z);
            }
            if (z > rows.first || wider_by >= 0) {
                take_wall(hanging, WALL_LOW_Z, x, z);
            }
            if (wider_by <= 0) {
                take_wall(hanging, WALL_LOW_X, x + 1, z);
            }
            if (wider_by >= 0) {
                take_wall(hanging, WALL_LOW_Z, x, z + 1);
            }
        }
    }
}

/* A point on the edge between tiles is in neither. */
static void take_tile_at(struct hanging *hanging, struct wall_point point)
{
    const struct wall_frame *frame = hanging->frame;
    const struct wall_map *map = frame->map;
    if (point.x <= 0 || point.x >= map->width || point.z <= 0 || point.z >= map->depth ||
        fabs(point.x - round(point.x)) < 1e-6 || fabs(point.z - round(point.z)) < 1e-6) {
        return;
    }
    const struct cell tile = {(uint32_t)point.x, (uint32_t)point.z};
    const uint32_t row = frame->is_flipped ? map->depth - 1 - tile.z : tile.z;
    const struct wall_span rows = wall_frame_cover(frame, row, row + 1, frame->grid.cells_z);
    for (uint32_t z = rows.first; wall_map_is_solid(map, tile) && z < rows.end; z++) {
        take_cells(hanging, wall_frame_cover(frame, tile.x, tile.x + 1, frame->grid.cells_x), z);
    }
}

static struct wall_point between(struct wall_point a, struct wall_point b, double part)
{
    return (struct wall_point){a.x + (b.x - a.x) * part, a.z + (b.z - a.z) * part};
}

static double distance(struct wall_point a, struct wall_point b)
{
    return hypot(b.x - a.x, b.z - a.z);
}

/* A door thinner than the tiles that it is drawn on takes them whole, or it would open on rock. */
static void take_tiles_along(struct hanging *hanging, struct wall_shape shape)
{
    const struct wall_point *points = &hanging->frame->map->points.items[shape.first];
    struct wall_point from = points[0];
    struct wall_point to = points[1];
    if (shape.is_solid && shape.count == 4) {
        const size_t turn = distance(points[0], points[1]) < distance(points[1], points[2]);
        from = between(points[turn], points[(turn + 3) % 4], 0.5);
        to = between(points[turn + 1], points[turn + 2], 0.5);
    } else if (shape.count != 2) {
        return;
    }
    const uint32_t parts = (uint32_t)fmax(1, round(distance(from, to)));
    for (uint32_t i = 0; i < parts && step(hanging); i++) {
        take_tile_at(hanging, between(from, to, (i + 0.5) / parts));
    }
}

static void take_shape(struct hanging *hanging, struct wall_shape shape, struct wall_box box)
{
    struct wall_pieces thin = {0};
    hanging->status = wall_shape_list_thin(hanging->frame, shape, &thin);
    for (size_t i = 0; i < thin.count && step(hanging); i++) {
        take(hanging, thin.items[i]);
    }
    free(thin.items);
    if (shape.is_solid) {
        take_area(hanging, shape, box);
    }
    if (hanging->cuts_walls) {
        take_tiles_along(hanging, shape);
    }
}

enum fog_status wall_id_join(char id[FIXTURE_ID_SIZE], const char *prefix, const char *name,
                             struct fog_error *error)
{
    return snprintf(id, FIXTURE_ID_SIZE, "%s%s", prefix, name) < FIXTURE_ID_SIZE
               ? FOG_OK
               : error_fail(error, FOG_OVER_LIMIT,
                            "the id \"%s%s\" is longer than %d bytes; shorten it", prefix, name,
                            FIXTURE_ID_SIZE - 1);
}

static enum fog_status find_pieces(struct hanging *hanging, const struct wall_door *drawn,
                                   struct wall_box box, struct fog_error *error)
{
    hanging->cuts_walls = drawn->cuts_walls;
    take_shape(hanging, drawn->shape, box);
    if (hanging->status == FOG_OVER_LIMIT) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "its doors cover more than the limit of %d cells, from %s on; make them "
                          "smaller or lower walls_scale",
                          LIMIT_DOOR_PIECES, drawn->id);
    }
    return hanging->status == FOG_OK ? FOG_OK : error_no_memory(error);
}

enum fog_status wall_doors_place(struct wall_map *map, const struct wall_frame *frame,
                                 const char *id_prefix, const struct geometry *geometry,
                                 uint32_t floor, struct layout *layout, struct fog_error *error)
{
    struct hanging hanging = {frame, layout->walls[floor], .taken = walls_create(geometry)};
    enum fog_status status = hanging.taken == NULL ? error_no_memory(error) : FOG_OK;
    size_t outside = 0;
    for (size_t i = 0; i < map->doors.count && status == FOG_OK; i++) {
        const struct wall_door *drawn = &map->doors.items[i];
        const struct wall_box box = wall_shape_box(frame, drawn->shape);
        const struct wall_point middle = between(box.low, box.high, 0.5);
        struct door door = {
            .floor = floor,
            .starts_open = drawn->starts_open,
            .x = (float)(geometry->min_x + middle.x * geometry->cell_size),
            .z = (float)(geometry->min_z + middle.z * geometry->cell_size),
        };
        status = wall_id_join(door.id, id_prefix, drawn->id, error);
        if (status == FOG_OK) {
            status = find_pieces(&hanging, drawn, box, error);
        }
        if (status == FOG_OK && hanging.pieces.count > 0) {
            door.pieces = hanging.pieces;
            hanging.pieces = (struct wall_pieces){0};
            status = layout_add_door(layout, &door, error);
        } else if (middle.x <= 0 || middle.x >= geometry->cells_x || middle.z <= 0 ||
                   middle.z >= geometry->cells_z) {
            outside++;
        } else if (status == FOG_OK) {
            wall_map_warn(map,
                          "%s is left out: at this scale it parts no cells that a wall or another "
                          "door does not; use a finer walls_scale, such as %g",
                          door.id, frame->scale * 2);
        }
    }
    if (outside > 0) {
        wall_map_warn(map,
                      "%zu of its %zu doors are on or beyond the scene's edge, and are left out",
                      outside, map->doors.count);
    }
    free(hanging.pieces.items);
    walls_destroy(hanging.taken);
    return status;
}
