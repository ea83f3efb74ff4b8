#include "store/census.h"

#include "support/rig.h"
#include "support/test.h"

static struct census census_of_field(const struct rig *rig)
{
    return (struct census){.scene = FIELD, .geometry = rig->plans[0].geometry};
}

/* Returns how many slices it took. None may leave a transaction open. */
static int finish(struct census *census, struct rig *rig)
{
    struct fog_error error;
    int slices = 0;
    for (; !census->is_done; slices++) {
        const double before = census_progress(census);
        ASSERT_OK(census_advance(census, &rig->reader, &error));
        ck_assert_int_eq(sqlite3_txn_state(rig->reader.connection, NULL), SQLITE_TXN_NONE);
        ck_assert(census_progress(census) >= before);
    }
    return slices;
}

static uint32_t count_at(const struct census *census, uint32_t x, uint32_t z)
{
    uint32_t count;
    const struct lattice lattice = lattice_over((struct cell_rect){x, z, 1, 1}, 1);
    heat_sample(census->heat, &lattice, &count);
    return count;
}

static struct rig *store_walkers(int64_t count)
{
    struct rig *rig = rig_start(rig_create());
    for (int64_t id = 1; id <= count; id++) {
        rig_walk(rig, id, 100);
    }
    rig_stop(rig);
    return rig;
}

START_TEST(slices_that_end_within_maps_count_each_block_once)
{
    struct rig *rig = store_walkers(1200);
    struct census census = census_of_field(rig_start(rig));
    ck_assert_int_gt(finish(&census, rig), 4);
    ck_assert_uint_eq(census.characters, 1200);
    for (uint32_t x = 10; x < 90; x++) {
        ck_assert_uint_eq(count_at(&census, x, 25), 1200);
    }
    heat_destroy(census.heat);
    rig_destroy(rig);
}
END_TEST

START_TEST(a_damaged_block_is_left_out_and_a_wholly_explored_map_is_not)
{
    struct rig *rig = store_walkers(3);
    rig_tamper(rig, "UPDATE block SET checksum = checksum + 1 WHERE id = 1 << 25;"
                    "DELETE FROM block WHERE id >= 3 << 25;"
                    "UPDATE map SET walked_coverage = 100 * 75 * 255 WHERE id = 3");
    struct census census = census_of_field(rig_start(rig));
    finish(&census, rig);
    ck_assert_uint_eq(census.characters, 3);
    ck_assert_uint_eq(census.damaged_blocks, 1);
    ck_assert_uint_eq(count_at(&census, 30, 25), 2);
    ck_assert_uint_eq(count_at(&census, 80, 25), 3);
    ck_assert_uint_eq(count_at(&census, 99, 74), 1);
    heat_destroy(census.heat);
    rig_destroy(rig);
}
END_TEST

TEST_MAIN(slices_that_end_within_maps_count_each_block_once,
          a_damaged_block_is_left_out_and_a_wholly_explored_map_is_not)
