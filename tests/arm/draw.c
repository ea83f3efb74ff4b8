/* Draws seeded strokes with the kernel that is named, and writes each gain and every grid's bytes.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "grid/grid.h"

enum {
    GRIDS = 300,
    STROKES = 100,
    MOST_SIDE_CELLS = 200,
};

static struct geometry random_geometry(struct random *random)
{
    struct geometry geometry = {.cell_size = random_between(random, 0.5F, 8)};
    geometry.min_x = random_between(random, -20000, 20000);
    geometry.min_z = random_between(random, -500, 500);
    geometry.width = geometry.cell_size * random_between(random, 1, MOST_SIDE_CELLS - 1);
    geometry.depth = geometry.cell_size * random_between(random, 1, MOST_SIDE_CELLS - 1);
    struct fog_error error;
    if (geometry_complete(&geometry, &error) != FOG_OK) {
        errx(EXIT_FAILURE, "%s", error.message);
    }
    return geometry;
}

/* Discs, short steps on from the last stroke, and long sweeps, on and off the grid. */
static struct stroke random_stroke(struct random *random, const struct geometry *geometry,
                                   struct stroke last)
{
    static const float steps_cells[] = {0, 0.0001F, 0.3F, 3, 60};
    struct stroke stroke = {last.to_x, last.to_z, .radius = last.radius};
    if (last.radius == 0 || random_below(random, 4) == 0) {
        stroke.from_x = geometry->min_x + geometry->width * random_between(random, -0.1F, 1.1F);
        stroke.from_z = geometry->min_z + geometry->depth * random_between(random, -0.1F, 1.1F);
        stroke.radius = geometry->cell_size * random_between(random, 0.01F, 16);
    }
    const float step =
        geometry->cell_size * steps_cells[random_below(random, COUNT_OF(steps_cells))];
    stroke.to_x = stroke.from_x + random_between(random, -step, step);
    stroke.to_z = stroke.from_z + random_between(random, -step, step);
    return stroke;
}

static void draw_grid(const struct kernel *kernel, struct random *random)
{
    static uint8_t cells[MOST_SIDE_CELLS * MOST_SIDE_CELLS];
    const struct geometry geometry = random_geometry(random);
    struct grid *grid = grid_create(&geometry);
    struct stroke stroke = {0};
    for (uint64_t i = 1; i <= STROKES; i++) {
        uint64_t gained;
        stroke = random_stroke(random, &geometry, stroke);
        if (grid == NULL || grid_reveal(grid, kernel, &stroke, i, &gained) != FOG_OK) {
            errx(EXIT_FAILURE, "out of memory");
        }
        fwrite(&gained, sizeof gained, 1, stdout);
    }
    memset(cells, CELL_UNEXPLORED, sizeof cells);
    grid_overlay(grid, geometry_rect(&geometry), cells, geometry.cells_x);
    fwrite(cells, geometry.cells_x, geometry.cells_z, stdout);
    grid_destroy(grid);
}

int main(int argc, char **argv)
{
    const struct kernel *kernel;
    struct fog_error error;
    if (kernel_choose(argc > 1 ? argv[1] : NULL, &kernel, &error) != FOG_OK) {
        errx(EXIT_FAILURE, "%s", error.message);
    }
    struct random random = {1};
    for (int i = 0; i < GRIDS; i++) {
        draw_grid(kernel, &random);
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
