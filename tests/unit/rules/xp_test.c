#include "rules/xp.h"
#include "support/test.h"

START_TEST(a_tier_begins_at_its_xp_and_a_scene_may_override_its_radius)
{
    const struct tier_rules tiers = {.xp = {0, 10, 20, 30, 40}, .radius = {1, 2, 3, 4, 5}};
    ck_assert_uint_eq(xp_tier(&tiers, 9), 0);
    ck_assert_uint_eq(xp_tier(&tiers, 10), 1);
    ck_assert_uint_eq(xp_tier(&tiers, INT64_MAX), 4);
    ck_assert(xp_sight_radius(&tiers, &(struct scene_rules){0}, 3) == 4);
    ck_assert(xp_sight_radius(&tiers, &(struct scene_rules){.sight_radius = 7}, 3) == 7);
}
END_TEST

START_TEST(the_remainder_carries_over_even_when_the_rules_change)
{
    struct scene_rules rules = {.award_area = 100, .award_xp = 7};
    struct progress progress = {0};
    ck_assert(!xp_use_ground(&progress, &rules, 99.999));
    ck_assert(xp_use_ground(&progress, &rules, 170));
    ck_assert(!xp_use_ground(&progress, &rules, 199.999));
    ck_assert(xp_use_ground(&progress, &rules, 200));
    rules.award_area = 50;
    ck_assert(!xp_use_ground(&progress, &rules, 249));
    ck_assert(xp_use_ground(&progress, &rules, 250));
    ck_assert_double_eq(progress.paid_area, 250);
    ck_assert_uint_eq(progress.ground_awards, 3);
}
END_TEST

/* Each is the 16-byte BLAKE2b of "character:resets:kind:ordinal:scene", by Python's hashlib. */
START_TEST(award_ids_are_pinned)
{
    char id[AWARD_ID_SIZE];
    struct award award = {.character = 42, .kind = AWARD_GROUND, .ordinal = 1};
    award_derive_id(&award, "field", id);
    ck_assert_str_eq(id, "d58c238649140c8f0debab01bbdc1a60");

    award = (struct award){.position = 9,
                           .character = INT64_MAX,
                           .kind = AWARD_GROUND,
                           .resets = 3,
                           .ordinal = 77,
                           .xp = 5,
                           .place.time_ms = 1234};
    award_derive_id(&award, "tower", id);
    ck_assert_str_eq(id, "c91118f935d09b8ed94ff0148f4ad45a");
}
END_TEST

TEST_MAIN(a_tier_begins_at_its_xp_and_a_scene_may_override_its_radius,
          the_remainder_carries_over_even_when_the_rules_change, award_ids_are_pinned)
