#include "grid/lattice.h"

#include "grid/area.h"
#include "unit/grid/model.h"

enum {
    GRIDS = 3,
    MOST_SAMPLES = 256 * 256,
};

static struct grid *scribble(const struct geometry *geometry, struct random *random)
{
    struct grid *grid = grid_create(geometry);
    for (int i = 0; i < 6; i++) {
        const float x = random_between(random, 0, geometry->width);
        const float z = random_between(random, 0, geometry->depth);
        const struct stroke stroke = {x, z, x + random_between(random, -60, 60),
                                      z + random_between(random, -60, 60),
                                      random_between(random, 1, i == 0 ? 90 : 15)};
        uint64_t gained;
        ck_assert_int_eq(grid_reveal(grid, kernel_available(0), &stroke, 1, &gained), FOG_OK);
    }
    return grid;
}

static int mean_by_cells(struct grid *const *grids, size_t count, struct cell_rect rect)
{
    uint32_t clear = 0;
    const uint32_t area = rect.width * rect.depth;
    for (uint32_t i = 0; i < area; i++) {
        uint8_t fog = CELL_UNEXPLORED;
        for (size_t which = 0; which < count; which++) {
            const struct cell cell = {rect.x + i % rect.width, rect.z + i / rect.width};
            fog = MIN_OF(fog, grid_cell(grids[which], cell));
        }
        clear += CELL_UNEXPLORED - (uint32_t)fog;
    }
    return CELL_UNEXPLORED - (int)((clear + area / 2) / MAX_OF(area, 1));
}

/* The greatest difference of any sample from the mean of its cells. */
static int worst_error(const struct lattice *lattice, struct grid *const *grids, size_t count)
{
    uint8_t samples[MOST_SAMPLES];
    ck_assert_int_eq(lattice_mean_fog(lattice, (const struct grid *const *)grids, count, samples),
                     FOG_OK);
    int worst = 0;
    for (uint32_t i = 0; i < lattice_count(lattice); i++) {
        const struct cell_rect cells =
            lattice_cells(lattice, i % lattice->columns, i / lattice->columns);
        const int error = abs(samples[i] - mean_by_cells(grids, count, cells));
        worst = MAX_OF(worst, error);
    }
    return worst;
}

START_TEST(a_sample_is_the_mean_of_the_least_fog)
{
    const struct geometry geometry = geometry_of(0, 0, 251, 203, 1);
    struct random random = {8};
    for (uint32_t round = 0; round < 60; round++) {
        struct grid *grids[GRIDS];
        for (size_t i = 0; i < GRIDS; i++) {
            grids[i] = scribble(&geometry, &random);
        }
        const uint32_t unit = round % 2 ? 8 : 1;
        const struct cell_rect rect = {random_below(&random, 150) / unit * unit,
                                       random_below(&random, 150) / unit * unit,
                                       (8 + random_below(&random, 250)) / unit * unit, 256};
        const struct lattice lattice =
            lattice_over(cell_rect_intersection(rect, geometry_rect(&geometry)),
                         unit * (1 + random_below(&random, 7)));
        ck_assert_int_eq(worst_error(&lattice, grids, round % (GRIDS + 1)), 0);

        const struct lattice askew = lattice_over((struct cell_rect){3, 5, 222, 185}, 37);
        ck_assert_int_le(worst_error(&askew, grids, GRIDS), 24);
        grid_reveal_all(grids[1], 2);
        ck_assert_int_eq(worst_error(&lattice, grids, GRIDS), 0);
        for (size_t i = 0; i < GRIDS; i++) {
            grid_destroy(grids[i]);
        }
    }
}
END_TEST

START_TEST(a_vast_map_is_estimated_without_losing_its_trails)
{
    const struct geometry geometry = geometry_of(0, 0, 16384, 16384, 1);
    struct grid *grid = grid_create(&geometry);
    for (int row = 0; row < 16; row++) {
        const struct area trail = {AREA_RECT, 0, (float)row * 1024 + 4, .width = 16384,
                                   .depth = 16};
        ck_assert_int_eq(area_reveal(grid, &trail, 1), FOG_OK);
    }
    const struct lattice lattice = lattice_over(geometry_rect(&geometry), 64);
    uint8_t samples[MOST_SAMPLES];
    ck_assert_int_eq(lattice_mean_fog(&lattice, (const struct grid *[]){grid}, 1, samples), FOG_OK);
    for (size_t i = 0; i < MOST_SAMPLES; i += 97) {
        ck_assert_int_eq(samples[i], i / 256 % 16 == 0 ? 191 : CELL_UNEXPLORED);
    }
    grid_destroy(grid);
}
END_TEST

START_TEST(runs_give_the_share_of_each_sample_that_they_cover)
{
    struct cell_run items[] = {{0, 20}, {20 + 1, 5}, {3 * 20 + 6, 1}};
    const struct lattice lattice = lattice_over((struct cell_rect){2, 0, 5, 4}, 2);
    uint8_t samples[6];
    ck_assert_int_eq(lattice_share_runs(&lattice, &(struct cell_runs){items, 3, 3}, 20, samples),
                     FOG_OK);
    ck_assert_mem_eq(samples, ((uint8_t[]){255, 255, 128, 0, 0, 128}), sizeof samples);
}
END_TEST

TEST_MAIN(a_sample_is_the_mean_of_the_least_fog, a_vast_map_is_estimated_without_losing_its_trails,
          runs_give_the_share_of_each_sample_that_they_cover)
