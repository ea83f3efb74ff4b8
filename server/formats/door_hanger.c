#include "formats/door_hanger.h"

#include <stdlib.h>
#include <string.h>

static enum fog_status set_pieces(struct walls *walls, const struct wall_pieces *pieces,
                                  bool is_there)
{
    enum fog_status status = FOG_OK;
    for (size_t i = 0; i < pieces->count && status == FOG_OK; i++) {
        status = walls_set(walls, pieces->items[i], is_there);
    }
    return status;
}

/* Gives the floor walls if it has none, and notes the doors that its map came with. */
static enum fog_status prepare_floor(struct door_hanger *hanger, uint32_t floor)
{
    struct layout *layout = hanger->layout;
    if (hanger->claimed[floor] != NULL) {
        return FOG_OK;
    }
    if (layout->walls[floor] == NULL) {
        layout->walls[floor] = walls_create(hanger->geometry);
    }
    struct walls *claimed = hanger->claimed[floor] = walls_create(hanger->geometry);
    enum fog_status status = claimed && layout->walls[floor] ? FOG_OK : FOG_NO_MEMORY;
    for (size_t i = 0; i < layout->doors.count && status == FOG_OK; i++) {
        if (layout->doors.items[i].floor == floor) {
            status = set_pieces(claimed, &layout->doors.items[i].pieces, true);
        }
    }
    return status;
}

static const char *name_owner(const struct layout *layout, uint32_t floor, struct wall_piece piece)
{
    for (const struct door *door = layout->doors.items;; door++) {
        for (size_t i = 0; i < door->pieces.count && door->floor == floor; i++) {
            if (memcmp(&door->pieces.items[i], &piece, sizeof piece) == 0) {
                return door->id;
            }
        }
    }
}

static enum fog_status clear_piece(struct walls *walls, const struct walls *claimed,
                                   enum wall_kind kind, uint32_t x, uint32_t z)
{
    const struct wall_piece piece = {{x, z}, kind};
    return x >= walls->cells_x || z >= walls->cells_z || walls_have(claimed, kind, piece.cell)
               ? FOG_OK
               : walls_set(walls, piece, false);
}

/* A solid cell loses the thin walls around it, and a thin wall the solid cells beside it. */
static enum fog_status cut_around(struct walls *walls, const struct walls *claimed,
                                  struct wall_piece piece)
{
    const struct cell at = piece.cell;
    enum fog_status status = FOG_OK;
    for (uint32_t step = 0; step < 2 && status == FOG_OK; step++) {
        if (piece.kind != WALL_SOLID) {
            status =
                clear_piece(walls, claimed, WALL_SOLID, at.x - step * (piece.kind == WALL_LOW_X),
                            at.z - step * (piece.kind == WALL_LOW_Z));
        } else if ((status = clear_piece(walls, claimed, WALL_LOW_X, at.x + step, at.z)) ==
                   FOG_OK) {
            status = clear_piece(walls, claimed, WALL_LOW_Z, at.x, at.z + step);
        }
    }
    return status;
}

static enum fog_status claim(struct door_hanger *hanger, const struct door *door,
                             struct fog_error *error)
{
    struct walls *claimed = hanger->claimed[door->floor];
    for (size_t i = 0; i < door->pieces.count; i++) {
        const struct wall_piece piece = door->pieces.items[i];
        if (walls_have(claimed, piece.kind, piece.cell)) {
            return error_fail(error, FOG_INVALID, "it overlaps the door %s; move or remove one",
                              name_owner(hanger->layout, door->floor, piece));
        }
        if (cut_around(hanger->layout->walls[door->floor], claimed, piece) != FOG_OK) {
            return error_no_memory(error);
        }
    }
    return set_pieces(claimed, &door->pieces, true) == FOG_OK ? FOG_OK : error_no_memory(error);
}

enum fog_status door_hang(struct door_hanger *hanger, struct door *door,
                          const struct barrier *shape, struct fog_error *error)
{
    const struct geometry *geometry = hanger->geometry;
    enum fog_status status = barrier_check(shape, geometry, error);
    if (status == FOG_OK && (prepare_floor(hanger, door->floor) != FOG_OK ||
                             barrier_list(shape, geometry, &door->pieces) != FOG_OK)) {
        status = error_no_memory(error);
    }
    if (status == FOG_OK) {
        status = claim(hanger, door, error);
    }
    if (status != FOG_OK) {
        free(door->pieces.items);
        return status;
    }
    door->x = (shape->from_x + shape->to_x) / 2;
    door->z = (shape->from_z + shape->to_z) / 2;
    return layout_add_door(hanger->layout, door, error);
}

void door_hanger_free(struct door_hanger *hanger)
{
    for (size_t floor = 0; floor < LIMIT_FLOORS; floor++) {
        walls_destroy(hanger->claimed[floor]);
    }
}
