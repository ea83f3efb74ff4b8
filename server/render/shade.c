#include "render/shade.h"

void shade_texture_row(const uint8_t *cells, size_t count, struct pixel *pixels)
{
    for (size_t i = 0; i < count; i++) {
        pixels[i] = (struct pixel){255, 255, 255, cells[i]};
    }
}
