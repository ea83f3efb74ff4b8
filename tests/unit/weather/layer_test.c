/* Spreading, decay and fills. */
#include <math.h>

#include "base/random.h"
#include "unit/weather/effects_rig.h"

/* Fills one cell, by walling it in for a moment. */
static void drop(struct yard *yard, uint32_t x, uint32_t z)
{
    struct walls *walls = yard->walls;
    yard->walls = walls_create(&yard->geometry);
    fence(yard, (struct cell_rect){x, z, 1, 1});
    fill(yard, SMOKE, &(struct cell){x, z}, 1);
    walls_destroy(yard->walls);
    yard->walls = walls;
}

START_TEST(with_no_decay_the_total_is_kept_whatever_is_built)
{
    struct yard *yard = yard_create(70, 45);
    struct random random = {1};
    set_terms(yard, SMOKE, 1, 0);
    for (uint32_t i = 0; i < 40; i++) {
        drop(yard, 29 + i, i);
    }
    for (int i = 0; i < 600; i++) {
        set_wall(yard, random_below(&random, WALL_KINDS), random_below(&random, 70),
                 random_below(&random, 45), random_below(&random, 4) != 0);
        run(yard, 1);
        ck_assert_uint_eq(total_of(yard, SMOKE), UINT64_C(40) * LAYER_FULL);
    }
    settle(yard);
    ck_assert_uint_eq(total_of(yard, SMOKE), UINT64_C(40) * LAYER_FULL);
    yard_destroy(yard);
}
END_TEST

START_TEST(a_drop_spreads_alike_every_way_and_as_far_as_diffusion_would)
{
    struct yard *yard = yard_create(61, 61);
    set_terms(yard, SMOKE, 0.5F, 0);
    drop(yard, 30, 30);
    run(yard, 64);
    double variance = 0;
    for (uint32_t i = 0; i < 61 * 61; i++) {
        const uint32_t x = i % 61;
        const uint32_t z = i / 61;
        const uint16_t value = value_at(yard, SMOKE, x, z);
        MUST(value == value_at(yard, SMOKE, 60 - x, z) && value == value_at(yard, SMOKE, z, x));
        variance += pow(x - 30.0, 2) * value / LAYER_FULL;
    }
    ck_assert_double_eq_tol(variance, 2 * 0.5 / 8 * 64, 0.5);
    yard_destroy(yard);
}
END_TEST

START_TEST(the_fastest_rate_evens_a_chequered_pattern_and_does_not_flip_it)
{
    struct yard *yard = yard_create(12, 12);
    set_terms(yard, SMOKE, 1, 0);
    for (uint32_t i = 0; i < 11 * 11; i += 2) {
        drop(yard, i % 11, i / 11);
    }
    run(yard, 1);
    ck_assert_uint_eq(value_at(yard, SMOKE, 5, 5), 32771);
    ck_assert_uint_eq(value_at(yard, SMOKE, 5, 6), 32764);
    yard_destroy(yard);
}
END_TEST

START_TEST(what_is_built_over_stays_there_until_the_wall_goes)
{
    struct yard *yard = yard_create(8, 8);
    set_terms(yard, SMOKE, 1, 0);
    drop(yard, 3, 3);
    set_wall(yard, WALL_SOLID, 3, 3, true);
    settle(yard);
    ck_assert_uint_eq(value_at(yard, SMOKE, 3, 3), LAYER_FULL);
    set_wall(yard, WALL_SOLID, 3, 3, false);
    settle(yard);
    ck_assert_double_eq_tol(value_at(yard, SMOKE, 7, 7), LAYER_FULL / 64.0, 60);
    yard_destroy(yard);
}
END_TEST

START_TEST(decay_is_a_share_a_second_for_large_and_small_values_at_any_pace)
{
    static const struct {
        float value;
        float decay;
        uint32_t step_ms;
        int steps;
    } cases[] = {{1, 0.5F, 100, 10},        {1, 0.5F, 2500, 2},     {1, 0.2F, 33, 100},
                 {0.005F, 0.01F, 100, 700}, {1, 0.0001F, 20, 3000}, {1, 1, 100, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct yard *yard = yard_create(4, 4);
        yard->step_ms = cases[i].step_ms;
        set_terms(yard, SMOKE, 1, cases[i].decay);
        fill(yard, SMOKE, NULL, cases[i].value);
        run(yard, cases[i].steps);
        const double seconds = cases[i].steps * (cases[i].step_ms / 1000.0);
        ck_assert_double_eq_tol(value_at(yard, SMOKE, 1, 1),
                                pow(1.0 - cases[i].decay, seconds) * cases[i].value * LAYER_FULL,
                                6);
        yard_destroy(yard);
    }
}
END_TEST

START_TEST(decay_ends_at_nothing_and_gives_the_memory_back)
{
    struct yard *yard = yard_create(40, 8);
    fill(yard, SMOKE, NULL, 0.001F);
    settle(yard);
    ck_assert(
        !layer_is_within(effects_layer(yard->effects, 0, SMOKE), geometry_rect(&yard->geometry)));
    ck_assert_uint_eq(yard->effects->spare_plots, LIMIT_EFFECT_CELLS / PLOT_CELLS);
    yard_destroy(yard);
}
END_TEST

START_TEST(emitters_and_decay_come_to_a_balance_that_costs_nothing)
{
    for (uint64_t seed = 0; seed < 12; seed++) {
        struct random random = {seed};
        struct yard *yard = yard_create(41, 41);
        set_terms(yard, SMOKE, seed % 2 ? 1 : 0.4F, random_between(&random, 0.01F, 0.3F));
        for (uint64_t i = 0; i < seed % 3 * 100; i++) {
            set_wall(yard, WALL_LOW_X + i % 2, random_below(&random, 41), random_below(&random, 41),
                     true);
        }
        put_emitter(yard, "vent", 20, 20,
                    (struct emitter){{{layer_key("smoke"), random_between(&random, 0.1F, 2)}},
                                     .radius = 1});
        settle(yard);
        const uint64_t total = total_of(yard, SMOKE);
        run(yard, 1);
        ck_assert(yard->work == 0 && total > 0 && total_of(yard, SMOKE) == total);
        yard_destroy(yard);
    }
}
END_TEST

START_TEST(a_balance_is_near_what_is_given_over_what_is_lost)
{
    struct yard *yard = yard_create(10, 10);
    put_emitter(yard, "mist", 5, 5, (struct emitter){{{layer_key("smoke"), 0.005F}}, .radius = 9});
    settle(yard);
    ck_assert_double_eq_tol(value_at(yard, SMOKE, 2, 2) / (double)LAYER_FULL, 0.5, 0.04);
    yard_destroy(yard);
}
END_TEST

START_TEST(a_fill_stops_at_the_limit_and_then_changes_nothing)
{
    struct fog_error error;
    struct yard *yard = yard_create(65536, 65536);
    ASSERT_FAILS(effects_fill(yard->effects, 0, NULL, SMOKE, NULL, 1, &error), FOG_OVER_LIMIT,
                 "smaller room");
    fence(yard, (struct cell_rect){65500, 65500, 20, 30});
    fill(yard, SMOKE, &(struct cell){65510, 65510}, 1);
    yard->effects->spare_plots = 50;
    ASSERT_FAILS(
        effects_fill(yard->effects, 0, yard->walls, SMOKE, &(struct cell){5, 5}, 1, &error),
        FOG_OVER_LIMIT, "filling the room with smoke");
    set_wall(yard, WALL_SOLID, 5, 5, true);
    ASSERT_FAILS(
        effects_fill(yard->effects, 0, yard->walls, SMOKE, &(struct cell){5, 5}, 1, &error),
        FOG_INVALID, "inside a wall");
    ASSERT_FAILS(effects_fill(yard->effects, 0, NULL, SMOKE, NULL, NAN, &error), FOG_INVALID,
                 "from 0 to 1");
    ck_assert_uint_eq(total_of(yard, SMOKE), UINT64_C(600) * LAYER_FULL);
    fill(yard, SMOKE, NULL, 0);
    ck_assert_uint_eq(total_of(yard, SMOKE), 0);
    yard_destroy(yard);
}
END_TEST

START_TEST(at_the_limit_an_effect_waits_for_room_to_spread)
{
    struct yard *yard = yard_create(64, 4);
    yard->effects->spare_plots = 2;
    set_terms(yard, SMOKE, 1, 0);
    put_emitter(yard, "tap", 0, 0, (struct emitter){{{layer_key("water"), 1}}, .run_ms = 100});
    drop(yard, 31, 1);
    set_terms(yard, WATER, 0, 0);
    settle(yard);
    ck_assert(value_at(yard, SMOKE, 32, 1) == 0 && total_of(yard, SMOKE) == LAYER_FULL);
    fill(yard, WATER, NULL, 0);
    settle(yard);
    ck_assert(value_at(yard, SMOKE, 32, 1) > 0 && total_of(yard, SMOKE) == LAYER_FULL);
    yard_destroy(yard);
}
END_TEST

TEST_MAIN(with_no_decay_the_total_is_kept_whatever_is_built,
          a_drop_spreads_alike_every_way_and_as_far_as_diffusion_would,
          the_fastest_rate_evens_a_chequered_pattern_and_does_not_flip_it,
          what_is_built_over_stays_there_until_the_wall_goes,
          decay_is_a_share_a_second_for_large_and_small_values_at_any_pace,
          decay_ends_at_nothing_and_gives_the_memory_back,
          emitters_and_decay_come_to_a_balance_that_costs_nothing,
          a_balance_is_near_what_is_given_over_what_is_lost,
          a_fill_stops_at_the_limit_and_then_changes_nothing,
          at_the_limit_an_effect_waits_for_room_to_spread)
