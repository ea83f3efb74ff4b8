/* The reference kernel: one cell at a time, for any brush, on any CPU. */
#include "grid/paint.h"

static uint32_t paint_patch(const struct brush *brush, struct cell_rect rect, struct patch *patch)
{
    uint32_t gained = 0;
    for (uint32_t z = rect.z; z < rect.z + rect.depth; z++) {
        for (uint32_t x = rect.x; x < rect.x + rect.width; x++) {
            uint8_t *cell = &patch->cells[z % PATCH_SIDE * PATCH_SIDE + x % PATCH_SIDE];
            const uint8_t value =
                brush_value(brush, brush_centre(brush, x), brush_centre(brush, z));
            if (value < *cell) {
                gained += (uint32_t)(*cell - value);
                *cell = value;
            }
        }
    }
    return gained;
}

static struct painted paint_scalar(const struct brush *brush, const struct canvas *canvas)
{
    const struct cell_rect bounds = brush_bounds(brush);
    struct painted painted = {0};
    PATCHES_EACH (at, canvas->wanted) {
        struct patch *patch = &canvas->patches[canvas->slots[at]];
        const struct cell_rect rect = patch_rect(brush->geometry, patch_origin(canvas->origin, at));
        const uint32_t gained = paint_patch(brush, cell_rect_intersection(rect, bounds), patch);
        painted.changed |= (uint64_t)(gained > 0) << at;
        painted.clear |= (uint64_t)(patch_fog(patch) == 0) << at;
        painted.coverage_gained += gained;
    }
    return painted;
}

static bool runs_anywhere(void)
{
    return true;
}

const struct kernel kernel_scalar = {"scalar", runs_anywhere, paint_scalar};
