#include "grid/block.h"
#include "unit/grid/model.h"

/* Stands for the rows of a table, on a grid of at most 4 by 4 blocks. */
struct rows {
    struct buffer blocks[16];
};

static void checkpoint(const struct grid *grid, uint64_t since, struct rows *rows)
{
    struct packed_blocks packed = {0};
    ck_assert_int_eq(block_pack_changed(grid, since, &packed), FOG_OK);
    for (size_t i = 0; i < packed.blocks.count; i++) {
        const struct packed_block block = packed.blocks.items[i];
        ck_assert(i == 0 || block.number > packed.blocks.items[i - 1].number);
        struct buffer *row = &rows->blocks[block.number / 1024 * 4 + block.number % 1024];
        buffer_free(row);
        buffer_append(row, packed.bytes.data, block.size);
        buffer_consume(&packed.bytes, block.size);
    }
    ck_assert_uint_eq(packed.bytes.size, 0);
    packed_blocks_free(&packed);
}

static struct grid *load(const struct rows *rows, const struct geometry *geometry)
{
    struct grid *grid = grid_create(geometry);
    for (uint32_t i = COUNT_OF(rows->blocks); i-- > 0;) {
        const struct bytes row = buffer_bytes(&rows->blocks[i]);
        ck_assert(row.size == 0 || block_unpack(grid, i / 4 * 1024 + i % 4, row) == FOG_OK);
    }
    return grid;
}

static void free_rows(struct rows *rows)
{
    for (size_t i = 0; i < COUNT_OF(rows->blocks); i++) {
        buffer_free(&rows->blocks[i]);
    }
}

START_TEST(a_grid_reloaded_between_checkpoints_equals_an_undisturbed_one)
{
    struct random random = {1};
    for (int round = 0; round < 60; round++) {
        const struct geometry geometry = random_geometry(&random);
        struct grid *undisturbed = grid_create(&geometry);
        struct grid *grid = grid_create(&geometry);
        struct rows rows = {0};
        struct stroke stroke = {0};
        for (uint64_t stamp = 1; stamp <= 100; stamp++) {
            stroke = random_stroke(&random, &geometry, stroke);
            ck_assert_uint_eq(reveal(grid, stroke, stamp), reveal(undisturbed, stroke, stamp));
            if (stamp % 10 == 0 && grid_coverage(grid) < geometry_full_coverage(&geometry)) {
                checkpoint(grid, stamp - 9, &rows);
                grid_destroy(grid);
                grid = load(&rows, &geometry);
            }
        }
        assert_same(grid, undisturbed, &geometry);
        free_rows(&rows);
        grid_destroy(grid);
        grid_destroy(undisturbed);
    }
}
END_TEST

START_TEST(the_stored_bytes_are_as_documented)
{
    const struct geometry geometry = geometry_of(0, 0, 83, 74, 1);
    struct grid *grid = grid_create(&geometry);
    reveal(grid, disc(81.5F, 64.5F, 0.5F), 1);
    reveal(grid, (struct stroke){72.5F, 72.5F, 79.5F, 72.5F, 0.5F}, 1);
    reveal(grid, (struct stroke){72.5F, 73.5F, 79.5F, 73.5F, 0.5F}, 1);

    /* Patch 2 is held, with three columns on the grid. Patch 9 is clear. */
    uint8_t expected[16 + 64] = {[0] = 1 << 2, [9] = 1 << 1};
    for (size_t row = 0; row < 8; row++) {
        memset(&expected[16 + 8 * row], 255, 3);
    }
    expected[16 + 1] = 0;

    struct packed_blocks packed = {0};
    ck_assert_int_eq(block_pack_changed(grid, 0, &packed), FOG_OK);
    ck_assert_uint_eq(packed.blocks.count, 1);
    ck_assert_uint_eq(packed.blocks.items[0].number, 1025);
    ck_assert_uint_eq(packed.bytes.size, sizeof expected);
    ck_assert_mem_eq(packed.bytes.data, expected, sizeof expected);
    packed_blocks_free(&packed);
    grid_destroy(grid);
}
END_TEST

START_TEST(damaged_blocks_are_refused_and_change_nothing)
{
    const struct geometry geometry = geometry_of(0, 0, 67, 8, 1);
    const struct {
        uint32_t number;
        uint8_t size;
        uint8_t bytes[81];
    } cases[] = {
        {0, 15, {0}},                    /* Cut short. */
        {0, 16, {0}},                    /* Empty. */
        {0, 79, {1, [16] = 9}},          /* A cell short. */
        {0, 81, {1, [16] = 9}},          /* A cell over. */
        {0, 80, {1, [8] = 1, [16] = 9}}, /* Both held and clear. */
        {0, 80, {1}},                    /* Held, but with no fog. */
        {0, 16, {[9] = 1}},              /* A patch off the grid. */
        {1, 80, {1, [16 + 3] = 9}},      /* Fog past the edge. */
        {2, 16, {[8] = 1}},              /* Blocks off the grid. */
        {UINT32_MAX, 16, {[8] = 1}},
        {1U << 31, 16, {[8] = 1}},
    };
    struct grid *grid = grid_create(&geometry);
    const size_t empty_bytes = grid_memory_bytes(grid);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct bytes bytes = {cases[i].bytes, cases[i].size};
        ck_assert_msg(block_unpack(grid, cases[i].number, bytes) == FOG_DAMAGED, "case %zu", i);
        ck_assert_uint_eq(grid_memory_bytes(grid), empty_bytes);
    }
    const struct bytes sound = {(const uint8_t[80]){1, [16] = 9}, 80};
    ck_assert_int_eq(block_unpack(grid, 1, sound), FOG_OK);
    ck_assert_int_eq(block_unpack(grid, 1, sound), FOG_DAMAGED);
    ck_assert_uint_eq(grid_coverage(grid), 24 * 255 - 9);
    grid_destroy(grid);
}
END_TEST

START_TEST(whatever_unpacks_has_the_coverage_of_its_cells)
{
    struct random random = {2};
    const struct geometry geometry = geometry_of(0, 0, 43, 26, 1);
    struct grid *original = grid_create(&geometry);
    reveal(original, disc(36, 20, 18), 1);
    struct rows rows = {0};
    checkpoint(original, 0, &rows);
    const struct buffer *row = &rows.blocks[0];
    size_t refused = 0;
    for (int round = 0; row->data != NULL && round < 2000; round++) {
        uint8_t *byte = &row->data[random_below(&random, round % 4 ? (uint32_t)row->size : 16)];
        const uint8_t saved = *byte;
        *byte = (uint8_t)random_next(&random);
        struct grid *grid = grid_create(&geometry);
        refused += block_unpack(grid, 0, buffer_bytes(row)) == FOG_DAMAGED;
        assert_same(grid, grid, &geometry);
        grid_destroy(grid);
        *byte = saved;
    }
    ck_assert(refused > 500 && refused < 1500);
    free_rows(&rows);
    grid_destroy(original);
}
END_TEST

TEST_MAIN(a_grid_reloaded_between_checkpoints_equals_an_undisturbed_one,
          the_stored_bytes_are_as_documented, damaged_blocks_are_refused_and_change_nothing,
          whatever_unpacks_has_the_coverage_of_its_cells)
