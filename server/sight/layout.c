#include "sight/layout.h"

#include <stdlib.h>

#include "base/text.h"

struct layout *layout_create(void)
{
    return layout_hold(calloc(1, sizeof(struct layout)));
}

struct layout *layout_hold(struct layout *layout)
{
    if (layout != NULL) {
        layout->holds++;
    }
    return layout;
}

void layout_release(struct layout *layout)
{
    if (layout == NULL || --layout->holds > 0) {
        return;
    }
    for (size_t floor = 0; floor < LIMIT_FLOORS; floor++) {
        walls_destroy(layout->walls[floor]);
        free(layout->terrains[floor]);
    }
    for (size_t i = 0; i < layout->doors.count; i++) {
        free(layout->doors.items[i].pieces.items);
    }
    free(layout->doors.items);
    table_free(&layout->doors_by_key);
    free(layout->lamps.items);
    free(layout);
}

/* Makes room for one more door, and files its id under the index that it will have. */
static enum fog_status enrol(struct layout *layout, const char *id, struct fog_error *error)
{
    const uint64_t key = table_key_of_text(id);
    if (table_find(&layout->doors_by_key, key) != NULL) {
        return error_fail(error, FOG_CONFLICT, "two doors have the id \"%s\"; rename one", id);
    }
    if (layout->doors.count == LIMIT_DOORS) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "door \"%s\" is past the limit of %d doors a scene; split the scene", id,
                          LIMIT_DOORS);
    }
    void *number = (void *)(layout->doors.count + 1); /* NOLINT(performance-no-int-to-ptr) */
    if (!ARRAY_RESERVE(&layout->doors, 1) ||
        table_put(&layout->doors_by_key, key, number) != FOG_OK) {
        return error_no_memory(error);
    }
    return FOG_OK;
}

enum fog_status layout_add_door(struct layout *layout, struct door *door, struct fog_error *error)
{
    const struct wall_pieces pieces = door->pieces;
    door->pieces = (struct wall_pieces){0};
    const enum fog_status status = enrol(layout, door->id, error);
    if (status != FOG_OK) {
        free(pieces.items);
        return status;
    }
    struct door *added = &layout->doors.items[layout->doors.count++];
    *added = *door;
    added->pieces = pieces;
    added->bounds = (struct cell_rect){0};
    for (size_t i = 0; i < pieces.count; i++) {
        const struct cell cell = pieces.items[i].cell;
        added->bounds = cell_rect_union(added->bounds, (struct cell_rect){cell.x, cell.z, 1, 1});
        if (walls_set(layout->walls[door->floor], pieces.items[i], !door->starts_open) != FOG_OK) {
            return error_no_memory(error);
        }
    }
    door->bounds = added->bounds;
    return FOG_OK;
}

const struct door *layout_find_door(const struct layout *layout, const char *id,
                                    struct fog_error *error)
{
    if (layout == NULL || layout->doors.count == 0) {
        error_set(error, FOG_NOT_FOUND, "there is no door \"%s\": the scene has no doors", id);
        return NULL;
    }
    const uintptr_t number = (uintptr_t)table_find(&layout->doors_by_key, table_key_of_text(id));
    if (number != 0) {
        return &layout->doors.items[number - 1];
    }
    for (size_t i = 0; error != NULL && i < layout->doors.count; i++) {
        const char *known = layout->doors.items[i].id;
        if (text_resembles(id, known)) {
            error_set(error, FOG_NOT_FOUND, "there is no door \"%s\"; did you mean \"%s\"?", id,
                      known);
            return NULL;
        }
    }
    error_set(error, FOG_NOT_FOUND, "there is no door \"%s\" in the scene's walls", id);
    return NULL;
}
