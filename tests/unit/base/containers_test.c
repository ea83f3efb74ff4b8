#include "base/buffer.h"
#include "base/random.h"
#include "base/table.h"
#include "support/test.h"

START_TEST(a_table_agrees_with_an_array_under_random_changes)
{
    enum {
        KEYS = 300
    };
    static char values[KEYS];
    bool present[KEYS] = {0};
    struct table table = {0};
    struct random random = {1};

    for (int round = 0; round < 20000; round++) {
        const uint32_t key = 1 + random_below(&random, KEYS - 1);
        present[key] = random_below(&random, 2);
        if (present[key]) {
            ck_assert_int_eq(table_put(&table, key, &values[key]), FOG_OK);
        } else {
            table_remove(&table, key);
        }
        const uint32_t probe = random_below(&random, KEYS);
        ck_assert_ptr_eq(table_find(&table, probe), present[probe] ? &values[probe] : NULL);
    }
    table_free(&table);
}
END_TEST

START_TEST(a_buffer_gives_bytes_back_in_order_and_stays_small)
{
    struct buffer buffer = {0};
    struct random random = {2};
    uint8_t written = 0;
    uint8_t read = 0;

    for (int round = 0; round < 2000; round++) {
        for (uint32_t i = random_below(&random, 100); i > 0; i--, written++) {
            buffer_append(&buffer, &written, 1);
        }
        for (uint32_t i = random_below(&random, 150); i > 0 && buffer.size > 0; i--, read++) {
            ck_assert_uint_eq(buffer.data[0], read);
            buffer_consume(&buffer, 1);
        }
    }
    ck_assert_uint_le(buffer.consumed + buffer.size + buffer.room, 4096);
    buffer_free(&buffer);
}
END_TEST

START_TEST(a_failed_buffer_takes_nothing_more)
{
    struct buffer buffer = {0};
    ck_assert_ptr_null(buffer_reserve(&buffer, SIZE_MAX));
    buffer_append(&buffer, "x", 1);
    ck_assert(buffer.failed);
    ck_assert_uint_eq(buffer.size, 0);
}
END_TEST

TEST_MAIN(a_table_agrees_with_an_array_under_random_changes,
          a_buffer_gives_bytes_back_in_order_and_stays_small, a_failed_buffer_takes_nothing_more)
