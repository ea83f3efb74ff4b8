/* Ground that the daemon never hears of: local reveals, and maps made from plain cells. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/c/mirror.h"
#include "grid/paint.h"

static bool add_tile(struct tiles *tiles, uint32_t number, const struct geometry *geometry,
                     const uint8_t *cells)
{
    const uint32_t along_x = tiles_along(geometry->cells_x);
    const struct cell_rect rect = cell_rect_intersection(
        (struct cell_rect){number % along_x * TILE_SIDE, number / along_x * TILE_SIDE, TILE_SIDE,
                           TILE_SIDE},
        geometry_rect(geometry));
    uint8_t tile[TILE_CELLS] = {0};
    for (size_t row = 0; row < rect.depth; row++) {
        memcpy(&tile[row * TILE_SIDE], &cells[(rect.z + row) * geometry->cells_x + rect.x],
               rect.width);
    }
    buffer_append(&tiles->cells, tile, sizeof tile);
    return !tiles->cells.failed && ARRAY_PUSH(&tiles->numbers, number);
}

static bool fill(struct fog_map *map, const struct geometry *geometry, const uint8_t *cells)
{
    struct tiles planes[PLANE_COUNT] = {0};
    bool has_room = true;
    for (uint32_t i = 0; has_room && cells != NULL && i < tiles_in_grid(geometry); i++) {
        has_room = add_tile(&planes[PLANE_GIVEN], i, geometry, cells);
    }
    has_room = has_room && mirror_replace(map, geometry, planes);
    tiles_free(&planes[PLANE_GIVEN]);
    return has_room;
}

enum fog_status fog_map_create_plain(const struct fog_geometry *geometry, const uint8_t *cells,
                                     size_t count, struct fog_map **map, struct fog_error *error)
{
    *map = NULL;
    struct geometry whole = {.min_x = geometry->min_x,
                             .min_z = geometry->min_z,
                             .width = geometry->width,
                             .depth = geometry->depth,
                             .cell_size = geometry->cell_size};
    const enum fog_status status = geometry_complete(&whole, error);
    if (status != FOG_OK) {
        return status;
    }
    if (count != (cells == NULL ? 0 : (uint64_t)whole.cells_x * whole.cells_z)) {
        return error_fail(
            error, FOG_INVALID,
            "%" PRIu64 " cells%s do not fit a map of %u by %u; give the geometry that "
            "they were made with",
            (uint64_t)count, cells == NULL ? " at NULL" : "", whole.cells_x, whole.cells_z);
    }
    struct lone_map *lone = calloc(1, sizeof *lone);
    if (lone == NULL ||
        mirror_init(&lone->map, &(struct fog_map_options){0}, &lone->trusted, error) != FOG_OK ||
        !fill(&lone->map, &whole, cells)) {
        free(lone);
        return error_no_memory(error);
    }
    mirror_measure(&lone->map);
    *map = &lone->map;
    return FOG_OK;
}

static enum fog_status start_drawing(struct client_layers *layers, struct fog_error *error)
{
    if (layers == NULL) {
        return error_fail(error, FOG_UNAVAILABLE,
                          "the map has no size until its first snapshot; wait for is_loaded");
    }
    return client_layers_start_drawing(layers) ? FOG_OK : error_no_memory(error);
}

static void finish_drawing(struct fog_map *map, struct cell_rect touched)
{
    map->layers->reveals_rect = cell_rect_union(map->layers->reveals_rect, touched);
    if (grid_coverage(map->layers->drawn) != map->info.coverage) {
        map->dirty = cell_rect_union(map->dirty, touched);
        mirror_measure(map);
    }
}

enum fog_status fog_map_reveal(struct fog_map *map, float x, float z, float radius,
                               struct fog_error *error)
{
    if (!isfinite(x) || !isfinite(z) || !isfinite(radius)) {
        return error_fail(error, FOG_INVALID, "a reveal of %g m at (%g, %g) is not finite", radius,
                          x, z);
    }
    const enum fog_status status = start_drawing(map->layers, error);
    if (status != FOG_OK) {
        return status;
    }
    const struct stroke disc = {x, z, x, z, radius};
    uint64_t gained;
    /* One disc a frame needs no vector kernel, so a game does not carry them. */
    if (grid_reveal(map->layers->reveals, &kernel_scalar, &disc, 0, &gained) != FOG_OK ||
        grid_reveal(map->layers->drawn, &kernel_scalar, &disc, 0, &gained) != FOG_OK) {
        return error_no_memory(error);
    }
    finish_drawing(map, stroke_bounds(&disc, &map->layers->geometry));
    return FOG_OK;
}

enum fog_status fog_map_reveal_all(struct fog_map *map, struct fog_error *error)
{
    const enum fog_status status = start_drawing(map->layers, error);
    if (status == FOG_OK) {
        grid_reveal_all(map->layers->reveals, 0);
        grid_reveal_all(map->layers->drawn, 0);
        finish_drawing(map, geometry_rect(&map->layers->geometry));
    }
    return status;
}

void fog_map_drop_reveals(struct fog_map *map)
{
    if (map->layers != NULL) {
        client_layers_stop_drawing(map->layers, &map->dirty);
        mirror_measure(map);
    }
}
