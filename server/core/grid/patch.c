#include "grid/patch.h"

#include <string.h>

#include "base/array.h"

struct cell_rect patch_rect(const struct geometry *geometry, struct cell origin)
{
    if (origin.x >= geometry->cells_x || origin.z >= geometry->cells_z) {
        return (struct cell_rect){0};
    }
    return (struct cell_rect){origin.x, origin.z, MIN_OF(geometry->cells_x - origin.x, PATCH_SIDE),
                              MIN_OF(geometry->cells_z - origin.z, PATCH_SIDE)};
}

void patch_fill_with_fog(struct patch *patch, const struct geometry *geometry, struct cell origin)
{
    const struct cell_rect rect = patch_rect(geometry, origin);
    if (rect.width * rect.depth == PATCH_CELLS) {
        memset(patch->cells, CELL_UNEXPLORED, PATCH_CELLS);
        return;
    }
    memset(patch->cells, CELL_EXPLORED, PATCH_CELLS);
    for (size_t row = 0; row < rect.depth; row++) {
        memset(&patch->cells[row * PATCH_SIDE], CELL_UNEXPLORED, rect.width);
    }
}

uint32_t patch_fog(const struct patch *patch)
{
    uint16_t sum = 0;
    for (size_t i = 0; i < PATCH_CELLS; i++) {
        sum = (uint16_t)(sum + patch->cells[i]);
    }
    return sum;
}

uint32_t patch_full_fog(const struct geometry *geometry, struct cell origin)
{
    const struct cell_rect rect = patch_rect(geometry, origin);
    return rect.width * rect.depth * CELL_UNEXPLORED;
}

void patch_lower(struct patch *restrict patch, const struct patch *restrict other)
{
    for (size_t i = 0; i < PATCH_CELLS; i++) {
        patch->cells[i] = MIN_OF(patch->cells[i], other->cells[i]);
    }
}
