#include "grid/regrid_axis.h"

#include <math.h>

struct axis axis_along_x(const struct regrid *regrid)
{
    const struct geometry *from = regrid->from;
    const struct geometry *to = regrid->to;
    return (struct axis){
        {from->min_x + regrid->shift_x, from->width, from->cell_size, from->cells_x},
        {to->min_x, to->width, to->cell_size, to->cells_x}};
}

struct axis axis_along_z(const struct regrid *regrid)
{
    const struct geometry *from = regrid->from;
    const struct geometry *to = regrid->to;
    return (struct axis){
        {from->min_z + regrid->shift_z, from->depth, from->cell_size, from->cells_z},
        {to->min_z, to->depth, to->cell_size, to->cells_z}};
}

/* Where a cell begins. What the last one has beyond the scene's bounds does not count. */
static double edge(const struct ruler *ruler, uint32_t cell)
{
    const double along = cell * ruler->cell_size;
    return ruler->start + (ruler->length > 0 ? fmin(along, ruler->length) : along);
}

static double in_old_cells(const struct axis *axis, double metres)
{
    return fmax(-0x1p29, fmin((metres - axis->from.start) / axis->from.cell_size, 0x1p29));
}

struct span axis_sources(const struct axis *axis, uint32_t new_cell)
{
    const double low = in_old_cells(axis, edge(&axis->to, new_cell));
    const double high = in_old_cells(axis, edge(&axis->to, new_cell + 1));
    const struct span held = {(int32_t)ceil(low - 0.5), (int32_t)ceil(high - 0.5)};
    if (axis->to.cell_size > axis->from.cell_size && held.first < held.end) {
        return held;
    }
    const int32_t under = (int32_t)floor((low + high) / 2);
    return (struct span){under, under + 1};
}

typedef double measure(const struct axis *axis, uint32_t cell);

/* How many of the first `cells` measure less than the limit. A measure never falls. */
static int32_t count_below(const struct axis *axis, measure *of, uint32_t cells, double limit)
{
    uint32_t low = 0;
    while (low < cells) {
        const uint32_t middle = low + (cells - low) / 2;
        if (of(axis, middle) < limit) {
            low = middle + 1;
        } else {
            cells = middle;
        }
    }
    return (int32_t)low;
}

static double first_source(const struct axis *axis, uint32_t new_cell)
{
    return axis_sources(axis, new_cell).first;
}

static double last_source(const struct axis *axis, uint32_t new_cell)
{
    return axis_sources(axis, new_cell).end - 1;
}

struct span axis_takers(const struct axis *axis, uint32_t first, uint32_t count)
{
    return (struct span){count_below(axis, last_source, axis->to.cells, first),
                         count_below(axis, first_source, axis->to.cells, first + count)};
}

static double old_centre(const struct axis *axis, uint32_t old_cell)
{
    return (edge(&axis->from, old_cell) + edge(&axis->from, old_cell + 1)) / 2;
}

struct span axis_kept(const struct axis *axis)
{
    const struct ruler *to = &axis->to;
    /* A last cell of the same size is taken whole, however little of it is within the bounds. */
    const double end = to->cell_size == axis->from.cell_size ? to->start + to->cells * to->cell_size
                                                             : edge(to, to->cells);
    return (struct span){count_below(axis, old_centre, axis->from.cells, to->start),
                         count_below(axis, old_centre, axis->from.cells, end)};
}
