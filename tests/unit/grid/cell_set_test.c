#include <stdlib.h>

#include "base/random.h"
#include "grid/cell_set.h"
#include "support/test.h"

enum {
    WIDTH = 200,
    DEPTH = 6,
    CELLS = WIDTH * DEPTH,
};

/* Marks the same cells in `plain`, which is by index. */
static void scatter(struct cell_set *set, bool *plain, struct random *random)
{
    struct cell_rect rect = {random_below(random, 3) * random_below(random, WIDTH / 2),
                             random_below(random, DEPTH / 2), 0, DEPTH / 2};
    rect.width =
        random_below(random, 2) ? WIDTH - rect.x : 1 + random_below(random, WIDTH - rect.x);
    ck_assert_int_eq(cell_set_reset(set, rect), FOG_OK);
    for (int i = 0; i < 8; i++) {
        const uint32_t column = random_below(random, 2) * random_below(random, rect.width);
        const uint32_t count = random_below(random, rect.width - column + 1);
        const struct cell first = {rect.x + column, rect.z + random_below(random, rect.depth)};
        cell_set_add_run(set, first, count);
        memset(&plain[first.x + first.z * WIDTH], true, count);
    }
}

static void assert_runs_are(const struct cell_runs *runs, const bool *plain)
{
    size_t count = 0;
    for (uint32_t first = 0; first < CELLS; first++) {
        if (plain[first] && (first % WIDTH == 0 || !plain[first - 1])) {
            uint32_t end = first + 1;
            while (end % WIDTH != 0 && plain[end]) {
                end++;
            }
            ck_assert(count < runs->count && runs->items[count].first == first &&
                      runs->items[count].count == end - first);
            count++;
        }
    }
    ck_assert_uint_eq(runs->count, count);
}

START_TEST(sets_unite_count_and_list_as_plain_arrays_do)
{
    struct random random = {1};
    struct cell_set a = {0};
    struct cell_set b = {0};
    struct cell_runs runs = {0};
    for (int round = 0; round < 1000; round++) {
        bool in_a[CELLS] = {0};
        bool in_either[CELLS] = {0};
        scatter(&a, in_a, &random);
        scatter(&b, in_either, &random);
        runs.count = 0;
        ck_assert_int_eq(cell_set_list(&a, WIDTH, &runs), FOG_OK);
        assert_runs_are(&runs, in_a);
        ck_assert_int_eq(cell_set_list(&b, WIDTH, &runs), FOG_OK);
        cell_runs_merge(&runs, WIDTH);

        cell_set_unite(&a, &b);
        uint64_t count = 0;
        size_t wrong = 0;
        for (uint32_t i = 0; i < CELLS; i++) {
            const struct cell cell = {i % WIDTH, i / WIDTH};
            in_either[i] |= in_a[i];
            const bool is_kept = in_either[i] && cell.x - a.rect.x < a.rect.width &&
                                 cell.z - a.rect.z < a.rect.depth;
            wrong += cell_set_has(&a, cell) != is_kept;
            count += is_kept;
        }
        ck_assert_uint_eq(wrong, 0);
        ck_assert_uint_eq(cell_set_count(&a), count);
        assert_runs_are(&runs, in_either);
    }
    free(runs.items);
    cell_set_free(&a);
    cell_set_free(&b);
}
END_TEST

TEST_MAIN(sets_unite_count_and_list_as_plain_arrays_do)
