#include "grid/regrid.h"

#include "unit/grid/model.h"

static struct grid *moved(const struct regrid *regrid, const struct grid *grid)
{
    struct grid *result = regrid_move(regrid, grid);
    ck_assert_ptr_nonnull(result);
    return result;
}

/* Of the old cell at a place in the new world. */
static uint32_t coverage_at(const struct regrid *regrid, const struct grid *old, double x, double z)
{
    const struct geometry *from = regrid->from;
    const double i = floor((x - regrid->shift_x - from->min_x) / from->cell_size);
    const double j = floor((z - regrid->shift_z - from->min_z) / from->cell_size);
    const bool is_on = i >= 0 && j >= 0 && i < from->cells_x && j < from->cells_z;
    return is_on ? CELL_UNEXPLORED - grid_cell(old, (struct cell){(uint32_t)i, (uint32_t)j}) : 0;
}

/* Each new cell is the mean of `parts` by `parts` evenly spread points. */
static void assert_sampled(const struct regrid *regrid, const struct grid *old, uint32_t parts)
{
    const struct geometry *to = regrid->to;
    struct model model = model_create(to);
    const uint32_t count = parts * parts;
    for (uint32_t at = 0; at < to->cells_x * to->cells_z; at++) {
        const struct cell cell = {at % to->cells_x, at / to->cells_x};
        uint32_t sum = 0;
        for (uint32_t j = 0; j < parts; j++) {
            for (uint32_t i = 0; i < parts; i++) {
                sum += coverage_at(regrid, old,
                                   to->min_x + (cell.x + (i + 0.5) / parts) * to->cell_size,
                                   to->min_z + (cell.z + (j + 0.5) / parts) * to->cell_size);
            }
        }
        model.cells[at] = (uint8_t)(CELL_UNEXPLORED - (sum + count / 2) / MAX_OF(count, 1));
    }
    struct grid *grid = moved(regrid, old);
    assert_matches(grid, &model);
    grid_destroy(grid);
    free(model.cells);
}

static struct geometry some_geometry(struct random *random, float cell_size)
{
    return geometry_of(4 * (float)random_below(random, 60), -4 * (float)random_below(random, 60),
                       cell_size * (float)(1 + random_below(random, 150)),
                       cell_size * (float)(1 + random_below(random, 150)), cell_size);
}

static struct grid *some_ground(struct random *random, const struct geometry *geometry)
{
    struct grid *grid = grid_create(geometry);
    for (int i = 0; i < 12; i++) {
        reveal(grid,
               disc(geometry->min_x + random_between(random, 0, geometry->width),
                    geometry->min_z + random_between(random, 0, geometry->depth),
                    random_between(random, 5, 90)),
               1);
    }
    if (random_below(random, 5) == 0) {
        grid_reveal_all(grid, 1);
    }
    return grid;
}

START_TEST(a_cell_takes_the_one_under_its_centre_or_if_coarser_the_mean)
{
    static const float sizes[] = {4, 4, 1, 2.5F, 8, 12};
    struct random random = {1};
    for (size_t round = 0; round < 180; round++) {
        const float size = sizes[round % COUNT_OF(sizes)];
        const struct geometry from = some_geometry(&random, 4);
        const struct geometry to = some_geometry(&random, size);
        const struct regrid regrid = {&from, &to, random_below(&random, 100) - 50.375,
                                      random_below(&random, 100) - 50.375};
        struct grid *old = some_ground(&random, &from);
        assert_sampled(&regrid, old, size > 4 ? (uint32_t)size / 4 : 1);
        grid_destroy(old);
    }
}
END_TEST

START_TEST(a_move_by_whole_cells_keeps_all_that_it_does_not_cut_off)
{
    struct random random = {2};
    for (int round = 0; round < 200; round++) {
        struct geometry from = some_geometry(&random, 4);
        struct geometry to = some_geometry(&random, 4);
        from.width -= (float)random_below(&random, 4);
        to.width -= (float)random_below(&random, 4);
        const struct regrid regrid = {&from, &to, 4.0 * random_below(&random, 9), -8};
        struct grid *old = some_ground(&random, &from);
        struct grid *grid = moved(&regrid, old);
        ck_assert_uint_eq(grid_coverage(grid) + regrid_coverage_cut_off(&regrid, old),
                          grid_coverage(old));
        assert_sampled(&regrid, old, 1);
        grid_destroy(grid);
        grid_destroy(old);
    }
}
END_TEST

START_TEST(a_wholly_explored_map_stays_so_in_any_cells_over_the_same_bounds)
{
    struct random random = {3};
    for (int round = 0; round < 300; round++) {
        const struct geometry from = geometry_of(-7.3F, 11, random_between(&random, 1, 3000), 777,
                                                 random_between(&random, 0.5F, 40));
        const struct geometry to =
            geometry_of(-7.3F, 11, from.width, 777, random_between(&random, 0.5F, 300));
        const struct regrid regrid = {&from, &to, 0, 0};
        struct grid *old = grid_create(&from);
        grid_reveal_all(old, 1);
        struct grid *grid = moved(&regrid, old);
        ck_assert_uint_eq(grid_coverage(grid), geometry_full_coverage(&to));
        ck_assert_uint_eq(regrid_coverage_cut_off(&regrid, old), 0);
        grid_destroy(grid);
        grid_destroy(old);
    }
}
END_TEST

START_TEST(the_largest_scene_costs_only_its_ground_however_far_it_goes)
{
    const struct geometry from = geometry_of(0, 0, 65536, 65536, 1);
    const struct geometry one_cell = geometry_of(0, 0, 1e30F, 1e30F, 1e30F);
    struct grid *old = grid_create(&from);
    reveal(old, disc(60000, 60000, 30), 1);
    const struct regrid regrids[] = {
        {&from, &from, -59000, 77}, {&from, &from, 1e30, -1e30}, {&from, &one_cell, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(regrids); i++) {
        struct grid *grid = moved(&regrids[i], old);
        ck_assert_uint_eq(grid_coverage(grid), i == 0 ? grid_coverage(old) : 0);
        ck_assert_uint_lt(grid_memory_bytes(grid), 16384);
        grid_destroy(grid);
    }
    grid_destroy(old);
}
END_TEST

TEST_MAIN(a_cell_takes_the_one_under_its_centre_or_if_coarser_the_mean,
          a_move_by_whole_cells_keeps_all_that_it_does_not_cut_off,
          a_wholly_explored_map_stays_so_in_any_cells_over_the_same_bounds,
          the_largest_scene_costs_only_its_ground_however_far_it_goes)
