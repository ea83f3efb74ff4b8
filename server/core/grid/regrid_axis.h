/* Which old cells each new one takes, along X or Z. Private to grid/. */
#ifndef FOG_GRID_REGRID_AXIS_H
#define FOG_GRID_REGRID_AXIS_H

#include "grid/regrid.h"

/* The cells from `first` up to `end`. They may be off the grid, on either side. */
struct span {
    int32_t first;
    int32_t end;
};

struct axis {
    struct ruler {
        double start; /* In metres. */
        double length;
        double cell_size;
        uint32_t cells;
    } from, to;
};

struct axis axis_along_x(const struct regrid *regrid);
struct axis axis_along_z(const struct regrid *regrid);

/* Never empty, and neither end falls as the new cell rises. */
struct span axis_sources(const struct axis *axis, uint32_t new_cell);

/* The new cells that take any of so many old ones. */
struct span axis_takers(const struct axis *axis, uint32_t first, uint32_t count);

/* The old cells that land on the new grid. */
struct span axis_kept(const struct axis *axis);

#endif
