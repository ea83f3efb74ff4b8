#include "weather/layer.h"

#include <string.h>

#include "weather/plots.h"

uint16_t layer_value(const struct layer *layer, struct cell cell)
{
    const struct plot *plot = layer == NULL ? NULL : table_find(&layer->plots, plot_key(cell));
    return plot == NULL ? 0 : plot->values[plane_index(cell.x % PLOT_SIDE, cell.z % PLOT_SIDE)];
}

static bool is_any(void *context, struct plot *plot)
{
    (void)context;
    (void)plot;
    return true;
}

bool layer_is_within(const struct layer *layer, struct cell_rect rect)
{
    return layer != NULL && layer_visit(layer, rect, is_any, NULL);
}

void layer_read(const struct layer *layer, struct cell_rect rect, uint16_t *values, size_t stride)
{
    for (uint32_t z = 0; z < rect.depth; z++) {
        memset(values + z * stride, 0, rect.width * sizeof *values);
    }
    for (uint64_t key = 0; layer != NULL && (key = plot_key_after(key, rect)) != 0;) {
        const struct plot *plot = table_find(&layer->plots, key);
        if (plot == NULL) {
            continue;
        }
        const struct cell_rect part = cell_rect_intersection(rect, plot_rect(layer->geometry, key));
        for (uint32_t z = part.z; z < part.z + part.depth; z++) {
            memcpy(values + (z - rect.z) * stride + (part.x - rect.x),
                   &plot->values[plane_index(part.x % PLOT_SIDE, z % PLOT_SIDE)],
                   part.width * sizeof *values);
        }
    }
}

static bool add_to_total(void *context, struct plot *plot)
{
    uint64_t *total = context;
    for (uint32_t i = 0; i < PLOT_CELLS; i++) {
        *total += plot->values[plane_index(i % PLOT_SIDE, i / PLOT_SIDE)];
    }
    return false;
}

uint64_t layer_total(const struct layer *layer)
{
    uint64_t total = 0;
    if (layer != NULL) {
        layer_visit(layer, geometry_rect(layer->geometry), add_to_total, &total);
    }
    return total;
}
