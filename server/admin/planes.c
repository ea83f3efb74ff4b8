/* The planes that are read straight off the ground. planes_sky.c has light and haze. */
#include "admin/planes.h"

#include <string.h>

#include "grid/bit_row.h"

void planes_sample_mask(const struct lattice *lattice, const struct mask *mask, uint8_t *samples)
{
    for (uint32_t row = 0; row < lattice->rows; row++) {
        for (uint32_t column = 0; column < lattice->columns; column++) {
            *samples++ = mask_has(mask, lattice_centre(lattice, column, row)) ? UINT8_MAX : 0;
        }
    }
}

void planes_sample_terrain(const struct lattice *lattice, const struct terrain *terrain,
                           uint8_t *samples)
{
    for (uint32_t row = 0; row < lattice->rows; row++) {
        for (uint32_t column = 0; column < lattice->columns; column++) {
            const struct cell cell = lattice_centre(lattice, column, row);
            const uint16_t level = terrain->levels[cell.x + (size_t)cell.z * terrain->cells_x];
            *samples++ = (uint8_t)level;
            *samples++ = (uint8_t)(level >> 8);
        }
    }
}

void planes_sample_layer(const struct lattice *lattice, const struct layer *layer, uint8_t *samples)
{
    for (uint32_t row = 0; row < lattice->rows; row++) {
        for (uint32_t column = 0; column < lattice->columns; column++) {
            const uint32_t value = layer_value(layer, lattice_centre(lattice, column, row));
            *samples++ = (uint8_t)((value * UINT8_MAX + LAYER_FULL / 2) / LAYER_FULL);
        }
    }
}

/* Which columns of cells have a thin wall across them, anywhere in a row of samples. */
static void gather_crossings(const struct lattice *lattice, const struct walls *walls, uint32_t row,
                             uint64_t *crossings)
{
    const struct cell_rect band = lattice_cells(lattice, 0, row);
    const uint32_t first = band.x / 64;
    const uint32_t end = bit_row_words(band.x + lattice->cells.width);
    memset(&crossings[first], 0, (end - first) * sizeof *crossings);
    for (uint32_t z = band.z; walls->has_thin && z < band.z + band.depth; z++) {
        const uint64_t *words = walls_row(walls, WALL_LOW_Z, z);
        for (uint32_t word = first; walls->rows[z] != walls->zeros && word < end; word++) {
            crossings[word] |= words[word];
        }
    }
}

void planes_sample_walls(const struct lattice *lattice, const struct walls *walls, uint8_t *samples)
{
    uint64_t crossings[LIMIT_SCENE_SIDE_CELLS / 64] = {0};
    for (uint32_t row = 0; row < lattice->rows; row++) {
        gather_crossings(lattice, walls, row, crossings);
        for (uint32_t column = 0; column < lattice->columns; column++) {
            const struct cell_rect cells = lattice_cells(lattice, column, row);
            const struct cell middle = lattice_centre(lattice, column, row);
            const uint32_t end = cells.x + cells.width;
            const bool has_low_x =
                walls->has_thin &&
                bit_row_find(walls_row(walls, WALL_LOW_X, middle.z), cells.x, end, true) < end;
            const bool has_low_z = (crossings[middle.x / 64] >> middle.x % 64 & 1) != 0;
            *samples++ = (uint8_t)(walls_have(walls, WALL_SOLID, middle) << WALL_SOLID |
                                   has_low_x << WALL_LOW_X | has_low_z << WALL_LOW_Z);
        }
    }
}
