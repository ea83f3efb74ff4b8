/* Where an effect can pass in one plot. Solid cells, thin walls and the grid's edge stop it. */
#ifndef FOG_WEATHER_PLOT_WALLS_H
#define FOG_WEATHER_PLOT_WALLS_H

#include "sight/walls.h"
#include "weather/plots.h"

/* Bit x of row z is for cell (x, z). The edges go one further, to take in the plot's high sides. */
struct passages {
    uint32_t open[PLOT_SIDE];
    uint64_t low_x[PLOT_SIDE];
    uint32_t low_z[PLOT_SIDE + 1];
};

/* `walls` may be NULL, here and below. */
void passages_find(struct passages *passages, const struct geometry *geometry,
                   const struct walls *walls, uint64_t key);

/* Brings the plot's plane of shut edges up to date. */
FOG_MUST_USE enum fog_status plot_learn_walls(struct plot *plot, const struct geometry *geometry,
                                              const struct walls *walls);

#endif
