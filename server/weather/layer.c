#include "weather/layer.h"

#include <string.h>

#include "weather/layer_patches.h"

uint16_t layer_value(const struct layer *layer, struct cell cell)
{
    const struct patch *patch = layer == NULL ? NULL : table_find(&layer->patches, patch_key(cell));
    return patch == NULL ? 0 : patch->values[plane_index(cell.x % PATCH_SIDE, cell.z % PATCH_SIDE)];
}

static bool is_any(void *context, struct patch *patch)
{
    (void)context;
    (void)patch;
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
    for (uint64_t key = 0; layer != NULL && (key = patch_key_after(key, rect)) != 0;) {
        const struct patch *patch = table_find(&layer->patches, key);
        if (patch == NULL) {
            continue;
        }
        const struct cell_rect part =
            cell_rect_intersection(rect, patch_rect(layer->geometry, key));
        for (uint32_t z = part.z; z < part.z + part.depth; z++) {
            memcpy(values + (z - rect.z) * stride + (part.x - rect.x),
                   &patch->values[plane_index(part.x % PATCH_SIDE, z % PATCH_SIDE)],
                   part.width * sizeof *values);
        }
    }
}

static bool add_to_total(void *context, struct patch *patch)
{
    uint64_t *total = context;
    for (uint32_t i = 0; i < PATCH_CELLS; i++) {
        *total += patch->values[plane_index(i % PATCH_SIDE, i / PATCH_SIDE)];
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
