#include "unit/grid/model.h"

/* The grid's own allocating code, on a malloc that fails when told to. */
static uint32_t allocations_left = UINT32_MAX;

static void *failing_malloc(size_t size)
{
    if (allocations_left == 0) {
        return NULL;
    }
    allocations_left--;
    return malloc(size);
}

#define malloc failing_malloc
#include "grid/footprint.c" /* NOLINT(bugprone-suspicious-include) */
#include "grid/sparse.c"    /* NOLINT(bugprone-suspicious-include) */
#undef malloc

START_TEST(a_reveal_without_memory_changes_nothing_and_its_retry_earns_once)
{
    struct random random = {1};
    size_t failures = 0;
    for (int round = 0; round < 30; round++) {
        const struct geometry geometry = random_geometry(&random);
        struct grid *grid = grid_create(&geometry);
        struct model model = model_create(&geometry);
        struct stroke stroke = {0};
        for (uint64_t stamp = 1; stamp <= 60; stamp++) {
            stroke = random_stroke(&random, &geometry, stroke);
            allocations_left = random_below(&random, 3);
            uint64_t gained;
            const enum fog_status status =
                grid_reveal(grid, kernel_available(0), &stroke, stamp, &gained);
            allocations_left = UINT32_MAX;
            if (status == FOG_NO_MEMORY) {
                failures++;
                assert_matches(grid, &model);
                gained = reveal(grid, stroke, stamp);
            }
            ck_assert_uint_eq(gained, model_reveal(&model, stroke));
        }
        assert_matches(grid, &model);
        free(model.cells);
        grid_destroy(grid);
    }
    ck_assert_uint_gt(failures, 100);
}
END_TEST

TEST_MAIN(a_reveal_without_memory_changes_nothing_and_its_retry_earns_once)
