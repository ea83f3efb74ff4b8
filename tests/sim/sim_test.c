#include "sim/seeds.h"
#include "support/test.h"

START_TEST(the_promises_hold_under_faults)
{
    uint64_t saw[HAPPENINGS];
    ck_assert(seeds_run(&(struct seeds){.first = 1, .count = 300, .processes = 1}, saw));
    for (int kind = 0; kind < HAPPENINGS; kind++) {
        ck_assert_msg(saw[kind] >= 10, "happening %d is hardly exercised", kind);
    }
}
END_TEST

START_TEST(a_seed_runs_the_same_way_again)
{
    for (uint64_t seed = 1; seed <= 10; seed++) {
        struct outcome first = {0};
        struct outcome second = {0};
        sim_run(seed, &first);
        sim_run(seed, &second);
        ck_assert_mem_eq(first.saw, second.saw, sizeof first.saw);
    }
}
END_TEST

TEST_MAIN(the_promises_hold_under_faults, a_seed_runs_the_same_way_again)
