#include "client/c/layers.h"

#include <stdlib.h>

static bool lower(struct grid *grid, const struct tiles *tiles, struct cell_rect *fell)
{
    struct cell_rect unwanted = {0};
    return grid != NULL && tiles_merge(tiles, grid, 0, fell == NULL ? &unwanted : fell) == FOG_OK;
}

static bool lower_to(struct grid *grid, const struct grid *other, struct cell_rect *fell)
{
    struct tiles tiles = {0};
    const bool is_done = tiles_copy(&tiles, other, 0) == FOG_OK && lower(grid, &tiles, fell);
    tiles_free(&tiles);
    return is_done;
}

static struct grid *duplicate(const struct client_layers *layers, const struct grid *grid)
{
    struct grid *copy = grid_create(&layers->geometry);
    if (!lower_to(copy, grid, NULL)) {
        grid_destroy(copy);
        return NULL;
    }
    return copy;
}

static bool fill(struct client_layer *layer, const struct geometry *geometry,
                 const struct tiles planes[PLANE_COUNT])
{
    for (size_t i = 0; i < PLANE_COUNT; i++) {
        layer->planes[i] = grid_create(geometry);
        if (!lower(layer->planes[i], &planes[i], NULL)) {
            return false;
        }
    }
    return true;
}

static void empty(struct client_layer *layer)
{
    grid_destroy(layer->planes[PLANE_WALKED]);
    grid_destroy(layer->planes[PLANE_GIVEN]);
}

const struct grid *client_layers_signed(const struct client_layers *layers)
{
    return layers->joint != NULL ? layers->joint : layers->items[LAYER_OWN].planes[PLANE_WALKED];
}

const struct grid *client_layers_shown(const struct client_layers *layers)
{
    return layers->drawn != NULL ? layers->drawn : client_layers_signed(layers);
}

static bool start_joint(struct client_layers *layers)
{
    if (layers->joint == NULL) {
        layers->joint = duplicate(layers, client_layers_signed(layers));
    }
    return layers->joint != NULL;
}

/* Builds `joint` and `drawn`, which are NULL. */
static bool compose(struct client_layers *layers)
{
    for (size_t i = 1; i < (size_t)LAYER_COUNT * PLANE_COUNT; i++) {
        const struct grid *plane = layers->items[i / PLANE_COUNT].planes[i % PLANE_COUNT];
        if (plane != NULL && grid_coverage(plane) > 0 &&
            !(start_joint(layers) && lower_to(layers->joint, plane, NULL))) {
            return false;
        }
    }
    if (layers->reveals == NULL) {
        return true;
    }
    layers->drawn = duplicate(layers, client_layers_signed(layers));
    return lower_to(layers->drawn, layers->reveals, NULL);
}

struct client_layers *client_layers_create(const struct geometry *geometry,
                                           const struct tiles planes[PLANE_COUNT])
{
    struct client_layers *layers = calloc(1, sizeof *layers);
    if (layers == NULL) {
        return NULL;
    }
    layers->geometry = *geometry;
    if (!fill(&layers->items[LAYER_OWN], &layers->geometry, planes) || !compose(layers)) {
        client_layers_destroy(layers);
        return NULL;
    }
    return layers;
}

void client_layers_destroy(struct client_layers *layers)
{
    if (layers == NULL) {
        return;
    }
    for (size_t i = 0; i < LAYER_COUNT; i++) {
        empty(&layers->items[i]);
    }
    grid_destroy(layers->joint);
    grid_destroy(layers->reveals);
    grid_destroy(layers->drawn);
    free(layers);
}

static bool merge_plane(struct client_layers *layers, struct grid **plane,
                        const struct tiles *tiles, struct cell_rect *dirty)
{
    if (tiles->numbers.count == 0 && tiles->clear_runs.count == 0) {
        return true;
    }
    if (*plane == NULL && (*plane = grid_create(&layers->geometry)) == NULL) {
        return false;
    }
    if (*plane != client_layers_signed(layers) && !start_joint(layers)) {
        return false;
    }
    const struct grid *shown = client_layers_shown(layers);
    struct grid *const grids[] = {*plane, layers->joint, layers->drawn};
    for (size_t i = 0; i < COUNT_OF(grids); i++) {
        if (grids[i] != NULL && !lower(grids[i], tiles, grids[i] == shown ? dirty : NULL)) {
            return false;
        }
    }
    return true;
}

bool client_layers_merge(struct client_layers *layers, size_t layer,
                         const struct tiles planes[PLANE_COUNT], struct cell_rect *dirty)
{
    struct grid **held = layers->items[layer].planes;
    return merge_plane(layers, &held[PLANE_WALKED], &planes[PLANE_WALKED], dirty) &&
           merge_plane(layers, &held[PLANE_GIVEN], &planes[PLANE_GIVEN], dirty);
}

/* Widens `dirty` to hold each cell that is less foggy in `a` than in `b`. */
static bool mark_clearer(const struct client_layers *layers, const struct grid *a,
                         const struct grid *b, struct cell_rect *dirty)
{
    struct grid *scratch = duplicate(layers, b);
    const bool is_done = lower_to(scratch, a, dirty);
    grid_destroy(scratch);
    return is_done;
}

bool client_layers_replace(struct client_layers *layers, size_t layer,
                           const struct tiles planes[PLANE_COUNT], struct cell_rect *dirty)
{
    struct client_layers old = *layers;
    layers->items[layer] = (struct client_layer){0};
    layers->joint = layers->drawn = NULL;
    const bool is_done =
        (planes == NULL || fill(&layers->items[layer], &layers->geometry, planes)) &&
        compose(layers) &&
        mark_clearer(layers, client_layers_shown(&old), client_layers_shown(layers), dirty) &&
        mark_clearer(layers, client_layers_shown(layers), client_layers_shown(&old), dirty);

    struct client_layers *unwanted = is_done ? &old : layers;
    empty(&unwanted->items[layer]);
    grid_destroy(unwanted->joint);
    grid_destroy(unwanted->drawn);
    if (!is_done) {
        *layers = old;
    }
    return is_done;
}

bool client_layers_start_drawing(struct client_layers *layers)
{
    if (layers->drawn == NULL) {
        layers->reveals = grid_create(&layers->geometry);
        layers->drawn = duplicate(layers, client_layers_signed(layers));
    }
    if (layers->reveals == NULL || layers->drawn == NULL) {
        client_layers_stop_drawing(layers, &(struct cell_rect){0});
    }
    return layers->drawn != NULL;
}

void client_layers_stop_drawing(struct client_layers *layers, struct cell_rect *dirty)
{
    grid_destroy(layers->reveals);
    grid_destroy(layers->drawn);
    layers->reveals = layers->drawn = NULL;
    *dirty = cell_rect_union(*dirty, layers->reveals_rect);
    layers->reveals_rect = (struct cell_rect){0};
}
