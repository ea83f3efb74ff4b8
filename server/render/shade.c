#include "render/shade.h"

#include "grid/geometry.h"

const struct shading shading_texture = {{255, 255, 255, 0}, {255, 255, 255, 255}};
const struct shading shading_picture = {{240, 222, 178, 255}, {20, 25, 38, 255}};

static uint8_t mix(uint8_t explored, uint8_t unexplored, uint8_t fog)
{
    const int sum = explored * (CELL_UNEXPLORED - fog) + unexplored * fog;
    return (uint8_t)((sum + CELL_UNEXPLORED / 2) / CELL_UNEXPLORED);
}

void shade_row(const struct shading *shading, const uint8_t *cells, size_t count, size_t scale,
               struct pixel *pixels)
{
    const struct pixel clear = shading->explored;
    const struct pixel dark = shading->unexplored;
    for (size_t i = 0; i < count; i++) {
        const uint8_t fog = cells[i];
        const struct pixel pixel = {
            mix(clear.red, dark.red, fog), mix(clear.green, dark.green, fog),
            mix(clear.blue, dark.blue, fog), mix(clear.alpha, dark.alpha, fog)};
        for (size_t copy = 0; copy < scale; copy++) {
            *pixels++ = pixel;
        }
    }
}
