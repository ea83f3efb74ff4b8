/* Reads a view's effects between two steps, and between the centres of its cells. */
#include <math.h>
#include <string.h>

#include "client/c/mirror.h"
#include "client/c/watches.h"

/* Not a number gives 1, the latest step. */
static float clamp_blend(float blend)
{
    return fmaxf(fminf(blend, 1), 0);
}

static float mix(const struct client_effect *layer, size_t at, float blend)
{
    return (float)layer->earlier[at] + (float)(layer->later[at] - layer->earlier[at]) * blend;
}

static const struct client_effect *find_layer(const struct fog_view *view,
                                              const struct fog_map *map, const char *name)
{
    return name != NULL && client_view_lies_on(view, map)
               ? client_effects_find(&view->effects.held, name)
               : NULL;
}

/* Where a cell's values are. False if it is not visible. */
static bool find_cell(const struct fog_view *view, int64_t cell_x, int64_t cell_z, size_t *at)
{
    const struct client_visible *visible = &view->visible;
    if (cell_x < 0 || cell_x >= visible->cells_x || cell_z < 0) {
        return false;
    }
    const uint64_t index = (uint64_t)(cell_x + cell_z * visible->cells_x);
    const size_t run = client_visible_seek(visible, index);
    if (run == visible->runs.count || visible->runs.items[run].first > index) {
        return false;
    }
    *at = view->effects.held.run_starts[run] + (size_t)(index - visible->runs.items[run].first);
    return true;
}

float fog_view_blend_at(const struct fog_view *view, int64_t now_ms)
{
    const struct client_steps *held = &view->effects.held;
    const double passed_ms = (double)now_ms - (double)held->arrived_ms;
    return held->step_ms == 0 ? 1 : clamp_blend((float)(passed_ms / held->step_ms));
}

float fog_view_effect_at(const struct fog_view *view, const struct fog_map *map, const char *layer,
                         float x, float z, float blend)
{
    const struct client_effect *effect = find_layer(view, map, layer);
    struct cell own;
    size_t at;
    if (effect == NULL || !fog_map_find_cell(map, x, z, &own.x, &own.z) ||
        !find_cell(view, own.x, own.z, &at)) {
        return 0;
    }
    /* From the centre of its own cell, which therefore weighs at least a quarter. */
    const float dx = (x - map->info.min_x) / map->info.cell_size - (float)own.x - 0.5F;
    const float dz = (z - map->info.min_z) / map->info.cell_size - (float)own.z - 0.5F;
    float sum = 0;
    float weights = 0;
    for (int64_t j = 0; j < 2; j++) {
        for (int64_t i = 0; i < 2; i++) {
            if (find_cell(view, own.x + (dx < 0 ? -i : i), own.z + (dz < 0 ? -j : j), &at)) {
                const float weight =
                    (i ? fabsf(dx) : 1 - fabsf(dx)) * (j ? fabsf(dz) : 1 - fabsf(dz));
                sum += weight * mix(effect, at, clamp_blend(blend));
                weights += weight;
            }
        }
    }
    return fminf(sum / weights / UINT8_MAX, 1);
}

/* `row` holds the `width` cells from index `first`. */
static void blend_row(const struct fog_view *view, const struct client_effect *effect, float blend,
                      uint64_t first, uint32_t width, uint8_t *row)
{
    const struct client_visible *visible = &view->visible;
    for (size_t i = client_visible_seek(visible, first);
         i < visible->runs.count && visible->runs.items[i].first < first + width; i++) {
        const struct fog_run run = visible->runs.items[i];
        const uint64_t end = MIN_OF((uint64_t)run.first + run.count, first + width);
        const size_t start = view->effects.held.run_starts[i];
        for (uint64_t index = MAX_OF(run.first, first); index < end; index++) {
            const float value = mix(effect, start + (size_t)(index - run.first), blend);
            row[index - first] = (uint8_t)(value + 0.5F);
        }
    }
}

enum fog_status fog_view_copy_effect(const struct fog_view *view, const struct fog_map *map,
                                     const char *layer, float blend, const struct fog_rect *rect,
                                     uint8_t *cells, size_t stride, struct fog_error *error)
{
    if (rect->width == 0 || rect->depth == 0) {
        return FOG_OK;
    }
    const enum fog_status status = mirror_check_rect(map, rect, stride, error);
    const struct client_effect *effect = find_layer(view, map, layer);
    for (size_t z = 0; status == FOG_OK && z < rect->depth; z++) {
        uint8_t *row = memset(cells + z * stride, 0, rect->width);
        if (effect != NULL) {
            const uint64_t first = rect->x + (uint64_t)(rect->z + z) * map->info.cells_x;
            blend_row(view, effect, clamp_blend(blend), first, rect->width, row);
        }
    }
    return status;
}
