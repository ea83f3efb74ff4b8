#include "formats/config_survey.h"

#include <stdio.h>

#include "rules/trail.h"
#include "sight/layout.h"
#include "sight/rooms.h"
#include "sight/way.h"

enum {
    SEALED_AREAS_NAMED = 5
};

/* NULL if out of memory. */
static struct walls *open_doors(const struct layout *layout, uint32_t floor)
{
    struct walls *walls = walls_fork(layout->walls[floor]);
    for (size_t i = 0; walls != NULL && i < layout->doors.count; i++) {
        const struct door *door = &layout->doors.items[i];
        for (size_t j = 0; door->floor == floor && j < door->pieces.count; j++) {
            if (walls_set(walls, door->pieces.items[j], false) != FOG_OK) {
                walls_destroy(walls);
                return NULL;
            }
        }
    }
    return walls;
}

/* `walls` may be NULL. */
static enum fog_status mark_start(const struct geometry *geometry, const struct walls *walls,
                                  const struct rooms *rooms, struct start start,
                                  struct fog_error *error)
{
    struct cell cell;
    if (!geometry_find_cell(geometry, start.x, start.z, &cell)) {
        return error_fail(error, FOG_INVALID,
                          "reachable_from: x %g, z %g is off the grid, which has x from %g to %g "
                          "and z from %g to %g",
                          start.x, start.z, geometry->min_x, geometry->min_x + geometry->width,
                          geometry->min_z, geometry->min_z + geometry->depth);
    }
    if (walls == NULL) {
        return FOG_OK;
    }
    struct room *room =
        rooms_at(rooms, way_find_cell(geometry, walls, (struct point){start.x, start.z}));
    if (room == NULL) {
        return error_fail(error, FOG_INVALID,
                          "reachable_from: x %g, z %g is in a wall (cell %u, %u); move it to open "
                          "ground, in metres, or see whether the map needs walls_flip",
                          start.x, start.z, cell.x, cell.z);
    }
    room->is_marked = true;
    return FOG_OK;
}

/* The first of the largest that are not marked, or NULL. */
static struct room *find_largest(const struct rooms *rooms)
{
    struct room *largest = NULL;
    for (size_t i = 0; i < rooms->rooms.count; i++) {
        struct room *room = &rooms->rooms.items[i];
        if (!room->is_marked && (largest == NULL || room->cells > largest->cells)) {
            largest = room;
        }
    }
    return largest;
}

static enum fog_status collect(struct cell_set *set, const struct geometry *geometry,
                               const struct rooms *rooms, bool wants_all)
{
    const enum fog_status status = cell_set_reset(set, geometry_rect(geometry));
    for (size_t i = 0; status == FOG_OK && i < rooms->strips.count; i++) {
        const struct strip *strip = &rooms->strips.items[i];
        if (wants_all || rooms->rooms.items[strip->room].is_marked) {
            cell_set_add_run(set, strip->first, strip->count);
        }
    }
    return status;
}

/* The ground, and the solid cells that touch it by a side or a corner. */
static enum fog_status add_faces(struct cell_set *seen, const struct cell_set *ground,
                                 const struct walls *walls)
{
    const enum fog_status status = cell_set_reset(seen, ground->rect);
    const uint32_t words = (walls->cells_x + 63) / 64;
    for (uint32_t z = 0; status == FOG_OK && z < walls->cells_z; z++) {
        const uint64_t *own = cell_set_row(ground, z);
        const uint64_t *low = cell_set_row(ground, z - (z > 0));
        const uint64_t *high = cell_set_row(ground, z + (z + 1 < walls->cells_z));
        uint64_t before = 0;
        uint64_t here = low[0] | own[0] | high[0];
        for (uint32_t i = 0; i < words; i++) {
            const uint64_t after = i + 1 < words ? low[i + 1] | own[i + 1] | high[i + 1] : 0;
            const uint64_t near = here | here << 1 | here >> 1 | before >> 63 | after << 63;
            cell_set_row(seen, z)[i] = own[i] | (near & walls_row(walls, WALL_SOLID, z)[i]);
            before = here;
            here = after;
        }
    }
    return status;
}

static enum fog_status fill_in(struct survey *survey, const struct scene_plan *plan,
                               const struct walls *walls, const struct rooms *rooms)
{
    const struct geometry *geometry = &plan->geometry;
    if (collect(&survey->ground, geometry, rooms, !survey->has_starts) != FOG_OK ||
        collect(&survey->reached, geometry, rooms, false) != FOG_OK ||
        add_faces(&survey->in_sight, &survey->ground, walls) != FOG_OK) {
        return FOG_NO_MEMORY;
    }
    survey->hidden_cells =
        (uint64_t)geometry->cells_x * geometry->cells_z -
        cell_set_count(plan->rules.reveal == REVEAL_CELL ? &survey->ground : &survey->in_sight);
    return add_faces(&survey->in_sight, &survey->reached, walls);
}

/* Marks those that it names. */
static void name_sealed_areas(const struct scene_build *build, const struct rooms *rooms,
                              uint32_t floor, bool has_starts)
{
    const struct geometry *geometry = &build->plan->geometry;
    const double size = geometry->cell_size;
    char where[sizeof " on floor 4294967295"] = "";
    if (build->plan->rules.floor_count > 1) {
        snprintf(where, sizeof where, " on floor %u", floor);
    }
    struct room *room;
    for (int named = 0; named < SEALED_AREAS_NAMED && (room = find_largest(rooms)); named++) {
        room->is_marked = true;
        config_warn(build->config, build->plan,
                    "an area of %u cell%s (%.10g m2) at x %.9g, z %.9g%s is sealed off from %s%s",
                    room->cells, room->cells == 1 ? "" : "s", room->cells * size * size,
                    geometry->min_x + (room->inside.x + 0.5) * size,
                    geometry->min_z + (room->inside.z + 0.5) * size, where,
                    has_starts ? "reachable_from" : "the largest open area",
                    has_starts || named > 0 ? ""
                                            : "; set reachable_from to say where characters start");
    }
    size_t more = 0;
    size_t cells = 0;
    for (size_t i = 0; i < rooms->rooms.count; i++) {
        more += !rooms->rooms.items[i].is_marked;
        cells += rooms->rooms.items[i].is_marked ? 0 : rooms->rooms.items[i].cells;
    }
    if (more > 0) {
        config_warn(build->config, build->plan, "%zu more area%s%s %s sealed off, with %zu cell%s",
                    more, more == 1 ? "" : "s", where, more == 1 ? "is" : "are", cells,
                    cells == 1 ? "" : "s");
    }
}

static enum fog_status find_rooms(struct scene_build *build, const struct walls *walls,
                                  uint32_t floor, struct rooms *rooms, struct fog_error *error)
{
    build->key = "walls";
    const enum fog_status status = rooms_find(rooms, walls, error);
    if (status == FOG_OK && rooms->rooms.count == 0) {
        return error_fail(error, FOG_INVALID,
                          "every cell of floor %u is a wall; check the map's colours, or its "
                          "walls_layer",
                          floor);
    }
    return status;
}

enum fog_status survey_floor(struct survey *survey, struct scene_build *build,
                             const struct starts *starts, uint32_t floor, struct fog_error *error)
{
    const struct scene_plan *plan = build->plan;
    const struct layout *layout = plan->rules.layout;
    *survey = (struct survey){0};
    struct walls *walls = NULL;
    struct rooms rooms = {0};
    enum fog_status status = FOG_OK;
    if (layout != NULL && layout->walls[floor] != NULL) {
        survey->is_walled = true;
        walls = open_doors(layout, floor);
        status = walls ? find_rooms(build, walls, floor, &rooms, error) : error_no_memory(error);
    }
    for (size_t i = 0; i < starts->count && status == FOG_OK; i++) {
        if (trail_find_floor(&plan->rules, starts->items[i].y) == floor) {
            build->key = "reachable_from";
            survey->has_starts = true;
            status = mark_start(&plan->geometry, walls, &rooms, starts->items[i], error);
        }
    }
    if (status == FOG_OK && walls != NULL) {
        struct room *largest = survey->has_starts ? NULL : find_largest(&rooms);
        if (largest != NULL) {
            largest->is_marked = true;
        }
        status = fill_in(survey, plan, walls, &rooms) == FOG_OK ? FOG_OK : error_no_memory(error);
        name_sealed_areas(build, &rooms, floor, survey->has_starts);
    }
    rooms_free(&rooms);
    walls_destroy(walls);
    return status;
}

void survey_free(struct survey *survey)
{
    cell_set_free(&survey->ground);
    cell_set_free(&survey->reached);
    cell_set_free(&survey->in_sight);
}
