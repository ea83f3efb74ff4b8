#include "weather/plot_walls.h"

#include <stdlib.h>

/* The pieces of 33 cells or more, from the first of a row in a plot. */
static uint64_t pieces_from(const struct walls *walls, enum wall_kind kind, struct cell first)
{
    if (walls == NULL || first.z >= walls->cells_z) {
        return 0;
    }
    const uint64_t *words = walls_row(walls, kind, first.z) + first.x / 64;
    return first.x % 64 == 0 ? words[0] : words[0] >> PLOT_SIDE | words[1] << PLOT_SIDE;
}

/* Those that are open, of 33 cells. */
static uint64_t open_from(const struct geometry *geometry, const struct walls *walls,
                          struct cell first)
{
    const uint32_t count =
        first.z < geometry->cells_z ? MIN_OF(geometry->cells_x - first.x, PLOT_SIDE + 1) : 0;
    return ((UINT64_C(1) << count) - 1) & ~pieces_from(walls, WALL_SOLID, first);
}

void passages_find(struct passages *passages, const struct geometry *geometry,
                   const struct walls *walls, uint64_t key)
{
    const struct cell corner = plot_corner(key);
    /* Before the first row, z wraps round to somewhere off the grid. */
    uint64_t below = open_from(geometry, walls, (struct cell){corner.x, corner.z - 1});
    for (uint32_t z = 0; z <= PLOT_SIDE; z++) {
        const struct cell first = {corner.x, corner.z + z};
        const uint64_t open = open_from(geometry, walls, first);
        passages->low_z[z] = (uint32_t)(open & below & ~pieces_from(walls, WALL_LOW_Z, first));
        below = open;
        if (z < PLOT_SIDE) {
            const uint64_t before =
                first.x == 0
                    ? 0
                    : open_from(geometry, walls, (struct cell){first.x - PLOT_SIDE, first.z});
            passages->open[z] = (uint32_t)open;
            passages->low_x[z] = open & (open << 1 | (before >> (PLOT_SIDE - 1) & 1)) &
                                 ~pieces_from(walls, WALL_LOW_X, first);
        }
    }
}

static bool are_all_open(const struct passages *passages)
{
    bool are_open = passages->low_z[PLOT_SIDE] == UINT32_MAX;
    for (int z = 0; z < PLOT_SIDE; z++) {
        are_open &= passages->low_z[z] == UINT32_MAX &&
                    passages->low_x[z] == (UINT64_C(2) << PLOT_SIDE) - 1;
    }
    return are_open;
}

enum fog_status plot_learn_walls(struct plot *plot, const struct geometry *geometry,
                                 const struct walls *walls)
{
    if (plot->knows_walls) {
        return FOG_OK;
    }
    struct passages passages;
    passages_find(&passages, geometry, walls, plot->key);
    plot->knows_walls = true;
    free(plot->shut);
    plot->shut = NULL;
    if (are_all_open(&passages)) {
        return FOG_OK;
    }
    plot->shut = calloc(PLANE_CELLS, sizeof *plot->shut);
    if (plot->shut == NULL) {
        return FOG_NO_MEMORY;
    }
    for (uint32_t z = 0; z <= PLOT_SIDE; z++) {
        const uint64_t shut_x = z < PLOT_SIDE ? ~passages.low_x[z] : 0;
        const uint64_t shut_z = ~passages.low_z[z];
        for (uint32_t x = 0; x <= PLOT_SIDE; x++) {
            plot->shut[plane_index(x, z)] =
                (uint16_t)((shut_x >> x & 1) * SHUT_LOW_X | (shut_z >> x & 1) * SHUT_LOW_Z);
        }
    }
    return FOG_OK;
}
