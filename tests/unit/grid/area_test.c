/* Areas and completion, against the same work done one cell at a time. */
#include <math.h>

#include "base/random.h"
#include "grid/completion.h"
#include "grid/tiles.h"
#include "support/test.h"

enum {
    WIDTH = 150,
    DEPTH = 131,
    CELLS = WIDTH * DEPTH,
};

static struct fog_error error;
static const struct geometry SCENE = {-100, 50, 2 * WIDTH, 2 * DEPTH, 2, WIDTH, DEPTH};

/* Some are huge, some off the grid, and most polygons cross themselves. */
static struct area any_area(struct random *random, float points[18])
{
    const float reach = random_below(random, 8) == 0 ? 1e6F : 250;
    for (size_t i = 0; i < 18; i++) {
        points[i] = random_between(random, -reach, reach) + (i % 2 ? 180.0F : 50.0F);
    }
    return (struct area){(enum area_kind)random_below(random, 4),
                         points[0],
                         points[1],
                         random_between(random, 1, reach),
                         random_between(random, 1, reach),
                         random_between(random, 1, reach),
                         points,
                         3 + random_below(random, 7)};
}

static struct cell cell_at(uint32_t i)
{
    return (struct cell){i % WIDTH, i / WIDTH};
}

static bool holds(const struct area *area, uint32_t i)
{
    return area_contains(area, -99 + 2 * (float)cell_at(i).x, 51 + 2 * (float)cell_at(i).z);
}

static struct grid *any_grid(struct random *random)
{
    struct grid *grid = grid_create(&SCENE);
    for (uint32_t i = random_below(random, 12); i > 0; i--) {
        const struct stroke stroke = {
            random_between(random, -100, 200), 50, random_between(random, -100, 200),
            random_between(random, 50, 400), random_between(random, 2, 40)};
        uint64_t gained;
        ASSERT_OK(grid_reveal(grid, kernel_available(0), &stroke, 1, &gained));
    }
    if (random_below(random, 8) == 0) {
        grid_reveal_all(grid, 1);
    }
    return grid;
}

static void expect_cells(const struct grid *grid, const uint8_t *cells)
{
    uint64_t coverage = 0;
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < CELLS; i++) {
        wrong += grid_cell(grid, cell_at(i)) != cells[i];
        coverage += 255U - cells[i];
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_eq(grid_coverage(grid), coverage);
}

START_TEST(edits_match_a_dense_model)
{
    struct random random = {1};
    for (int round = 0; round < 120; round++) {
        float points[18];
        const struct area area = any_area(&random, points);
        ASSERT_OK(area_check(&area, &SCENE, &error));
        struct grid *to = any_grid(&random);
        struct grid *from = any_grid(&random);
        uint8_t copied[CELLS];
        uint8_t cut[CELLS];
        uint8_t revealed[CELLS];
        for (uint32_t i = 0; i < CELLS; i++) {
            const uint8_t ours = grid_cell(to, cell_at(i));
            const uint8_t theirs = grid_cell(from, cell_at(i));
            const bool inside = holds(&area, i);
            copied[i] = inside && theirs < ours ? theirs : ours;
            cut[i] = inside ? 255 : theirs;
            revealed[i] = inside ? 0 : theirs;
        }
        struct grid *clone = grid_clone(from);
        ASSERT_OK(area_copy(to, from, &area, 2));
        expect_cells(to, copied);

        struct tiles changed = {0};
        ASSERT_OK(area_copy(to, from, &area, 3));
        ASSERT_OK(tiles_copy(&changed, to, 3));
        ck_assert_uint_eq(changed.numbers.count + changed.clear_runs.count, 0);

        struct grid *rest = area_cut_out(from, &area, 2);
        expect_cells(rest, cut);
        ASSERT_OK(area_reveal(from, &area, 2));
        ASSERT_OK(area_reveal(clone, &area, 2));
        expect_cells(clone, revealed);
        grid_destroy(clone);
        expect_cells(from, revealed);
        grid_destroy(rest);
        grid_destroy(from);
        grid_destroy(to);
    }
}
END_TEST

/* Erases the remnant that holds a cell, and returns its size. */
static uint32_t flood(bool *left, uint32_t first)
{
    uint32_t queue[CELLS] = {first};
    uint32_t count = left[first];
    left[first] = false;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t at = queue[i];
        const uint32_t around[] = {at - WIDTH, at + WIDTH, at % WIDTH > 0 ? at - 1 : at,
                                   at % WIDTH < WIDTH - 1 ? at + 1 : at};
        for (size_t j = 0; j < COUNT_OF(around); j++) {
            if (around[j] < CELLS && left[around[j]]) {
                left[around[j]] = false;
                queue[count++] = around[j];
            }
        }
    }
    return count;
}

START_TEST(counts_and_remnants_match_a_dense_model)
{
    struct random random = {2};
    for (int round = 0; round < 90; round++) {
        float points[2][18];
        const struct area area = any_area(&random, points[0]);
        const struct area land = any_area(&random, points[1]);
        struct grid *grid = any_grid(&random);
        struct mask *mask = round % 3 == 0 ? NULL : mask_create(&SCENE);
        bool left[CELLS];
        uint64_t explorable = 0;
        uint64_t remaining = 0;
        for (uint32_t i = 0, run = 0; i < CELLS; i++) {
            const bool is_land = mask == NULL || holds(&land, i);
            run = is_land ? run + 1 : 0;
            if (mask != NULL && run > 0 && (i % WIDTH == WIDTH - 1 || !holds(&land, i + 1))) {
                ASSERT_OK(mask_add_run(mask, cell_at(i + 1 - run), run));
                run = 0;
            }
            const bool counts = is_land && holds(&area, i);
            left[i] = counts && !cell_is_discovered(grid_cell(grid, cell_at(i)));
            explorable += counts;
            remaining += left[i];
        }
        ck_assert_uint_eq(completion_count_explorable(&SCENE, mask, &area), explorable);
        ck_assert_uint_eq(completion_count_discovered(grid, mask, &area), explorable - remaining);

        struct remnant found[1000];
        size_t count = COUNT_OF(found);
        uint64_t total;
        ASSERT_OK(completion_find_remnants(grid, mask, &area, found, &count, &total, &error));
        ck_assert_uint_eq(count, total);
        for (size_t i = 0; i < count; i++) {
            ck_assert(i == 0 || found[i].cells <= found[i - 1].cells);
            ck_assert_uint_eq(flood(left, found[i].inside.x + found[i].inside.z * WIDTH),
                              found[i].cells);
            remaining -= found[i].cells;
        }
        ck_assert_uint_eq(remaining, 0);
        mask_destroy(mask);
        grid_destroy(grid);
    }
}
END_TEST

START_TEST(a_stroke_crosses_what_lies_between_its_ends)
{
    const float notched[] = {0, 0, 10, 0, 10, 10, 5, 2, 0, 10};
    const struct area areas[] = {{AREA_DISC, 5, 5, .radius = 5},
                                 {AREA_RECT, .width = 10, .depth = 10},
                                 {AREA_POLYGON, .points = notched, .point_count = 5}};
    for (size_t i = 0; i < COUNT_OF(areas); i++) {
        ck_assert(area_contains(&areas[i], 5, 1) && !area_contains(&areas[i], 11, 1));
        ck_assert(area_is_crossed(&areas[i], &(struct stroke){-5, -5, 15, 15, 0}));
        ck_assert(!area_is_crossed(&areas[i], &(struct stroke){-5, 11, 15, 11, 9}));
        ck_assert(!area_is_crossed(&areas[i], &(struct stroke){-5, 5, -1, 5, 9}));
    }
    ck_assert(!area_is_crossed(&areas[2], &(struct stroke){5, 20, 5, 3, 0}));
}
END_TEST

START_TEST(what_would_cost_too_much_is_refused)
{
    const struct geometry vast = {0, 0, 65536, 65536, 1, 65536, 65536};
    struct area disc = {AREA_DISC, .radius = NAN};
    ASSERT_FAILS(area_check(&disc, &vast, &error), FOG_INVALID, "radius");
    disc.radius = 30000;
    ASSERT_FAILS(area_check(&disc, &vast, &error), FOG_OVER_LIMIT, "split it");
    disc.radius = 1e30F;
    ASSERT_OK(area_check(&disc, &vast, &error));
    struct grid *grid = grid_create(&vast);
    ASSERT_OK(area_reveal(grid, &disc, 1));
    ASSERT_OK(area_check_cut_out(grid, &disc, &error));
    disc.radius = 10;
    ASSERT_FAILS(area_check_cut_out(grid, &disc, &error), FOG_OVER_LIMIT, "whole scene");
    grid_destroy(grid);
}
END_TEST

TEST_MAIN(edits_match_a_dense_model, counts_and_remnants_match_a_dense_model,
          a_stroke_crosses_what_lies_between_its_ends, what_would_cost_too_much_is_refused)
