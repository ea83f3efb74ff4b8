#include <math.h>

#include "support/rig.h"
#include "support/test.h"

START_TEST(awards_follow_the_formula_over_all_floors)
{
    struct rig *rig = rig_start(rig_create());
    for (int i = 0; i < 30; i++) {
        rig_send(rig, "a", TOWER,
                 (struct sample){1, i, (float)i * 3, i % 2 ? 10 : 9.9F, 48, 30, 0});
        const uint64_t coverage = rig_coverage(rig, 1, TOWER, 0) + rig_coverage(rig, 1, TOWER, 1);
        ck_assert_int_eq(rig_character(rig, 1, 0, 0)->summary.xp,
                         (int64_t)(coverage * 4 / 255 / 1000 * 10));
    }
    rig_settle(rig);
    ck_assert_int_gt(rig_ask(rig, "SELECT count(*) FROM award WHERE floor = 1"), 0);
    ck_assert_int_eq(rig_ask(rig, "SELECT sum(xp) FROM award"),
                     rig_character(rig, 1, 0, 0)->summary.xp);
    rig_destroy(rig);
}
END_TEST

START_TEST(ground_worth_nothing_gets_no_row_and_is_not_paid_later)
{
    struct rig *rig = rig_create();
    rig->plans[0].rules.award_xp = 0;
    rig_walk(rig_start(rig), 1, 100);
    rig_settle(rig);
    ck_assert_int_eq(rig_ask(rig, "SELECT count(*) FROM award"), 0);
    rig_crash(rig);

    rig->plans[0].rules.award_xp = 10;
    rig_send(rig_start(rig), "a", FIELD, (struct sample){1, 0, 200, 0, 200, 21, 0});
    rig_settle(rig);
    ck_assert_int_eq(rig_ask(rig, "SELECT count(*) FROM award"), 1);
    ck_assert_int_eq(rig_ask(rig, "SELECT previous FROM award"), 0);
    rig_destroy(rig);
}
END_TEST

START_TEST(a_new_tier_widens_the_radius_from_the_next_sample)
{
    struct rig *rig = rig_create();
    rig->plans[0].rules.award_area = 50;
    const struct sample here = {.character = 1, .x = 100, .z = 100};
    rig_send(rig_start(rig), "a", FIELD, here);
    rig_send(rig, "a", FIELD, (struct sample){2, 0, 100, 0, 100, 12, 0});
    ck_assert_uint_eq(xp_tier(&rig->tiers, rig_character(rig, 1, 0, 0)->summary.xp), 1);
    ck_assert_uint_eq(rig_coverage(rig, 1, FIELD, 0), rig_coverage(rig, 2, FIELD, 0));

    rig_send(rig, "a", FIELD, here);
    rig_send(rig, "a", FIELD, (struct sample){2, 0, 100, 0, 100, 16, 0});
    ck_assert_uint_eq(rig_coverage(rig, 1, FIELD, 0), rig_coverage(rig, 2, FIELD, 0));
    rig_destroy(rig);
}
END_TEST

START_TEST(a_bad_sample_is_named)
{
    const struct scene scene = {.plan.geometry.cell_size = 4};
    const struct {
        struct sample sample;
        enum fog_status status;
        const char *cause;
    } cases[] = {
        {{.character = 0}, FOG_INVALID, "character 0: an id must be positive"},
        {{.character = 1, .y = NAN}, FOG_INVALID, "not finite"},
        {{.character = 1, .z = -INFINITY}, FOG_INVALID, "not finite"},
        {{.character = 1, .time_ms = INT64_MIN}, FOG_INVALID, "milliseconds"},
        {{.character = 1, .radius = NAN}, FOG_INVALID, "radius"},
        {{.character = 1, .radius = 1024.5F}, FOG_OVER_LIMIT, "256 cells"},
        {{.character = 1, .flags = 4}, FOG_INVALID, "flags"},
    };
    struct fog_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ASSERT_FAILS(world_check_sample(&scene, &cases[i].sample, &error), cases[i].status,
                     cases[i].cause);
    }
    ASSERT_OK(world_check_sample(&scene, &(struct sample){.character = 1, .radius = 1024}, &error));
}
END_TEST

TEST_MAIN(awards_follow_the_formula_over_all_floors,
          ground_worth_nothing_gets_no_row_and_is_not_paid_later,
          a_new_tier_widens_the_radius_from_the_next_sample, a_bad_sample_is_named)
