/* The fuzz targets without the fuzzer, so that they and their seeds stay in working order. */
#include "fuzz/target.h"
#include "support/test.h"

static size_t seed_count;

static void expect_acceptance(const struct fuzz_target *target, struct bytes seed)
{
    ck_assert_msg(target->run(target, seed), "%s refuses its seed %zu", target->name, seed_count);
    seed_count++;
}

START_TEST(every_target_has_seeds_and_accepts_them)
{
    fuzz_use_folder(test_path("."));
    const struct fuzz_target *target;
    for (size_t i = 0; (target = fuzz_target_at(i)) != NULL; i++) {
        seed_count = 0;
        fuzz_sow(target, expect_acceptance);
        ck_assert_msg(seed_count > 0, "%s has no seed", target->name);
    }
}
END_TEST

/* The target's own rules are the assertions. */
static void replay(const struct fuzz_target *target, struct bytes input)
{
    target->run(target, input);
}

START_TEST(nothing_and_past_findings_break_no_rule)
{
    fuzz_use_folder(test_path("."));
    const struct fuzz_target *target;
    for (size_t i = 0; (target = fuzz_target_at(i)) != NULL; i++) {
        replay(target, text_bytes(""));
        fuzz_read_kept(target, "findings", replay);
    }
}
END_TEST

TEST_MAIN(every_target_has_seeds_and_accepts_them, nothing_and_past_findings_break_no_rule)
