/* Emitters and triggers, and how they are kept. */
#include "unit/weather/effects_rig.h"

/* Nothing spreads or decays in it. */
static struct yard *still_yard(void)
{
    struct yard *yard = yard_create(200, 200);
    for (size_t i = 0; i < yard->names.count; i++) {
        set_terms(yard, i, 0, 0);
    }
    fence(yard, (struct cell_rect){0, 0, 10, 10});
    return yard;
}

static void flood_room(struct yard *yard, size_t layer, float value)
{
    fill(yard, layer, &(struct cell){0, 0}, value);
    run(yard, 1);
}

static struct emitter waiting_smoke(uint32_t run_ms)
{
    return (struct emitter){{{layer_key("smoke"), 0.1F}}, .run_ms = run_ms, .waits = 1};
}

static bool is_on(const struct yard *yard, const char *id)
{
    return effects_emitter_is_on(yard->effects, id);
}

START_TEST(an_emitter_reaches_the_open_cells_that_it_can_see)
{
    struct yard *yard = still_yard();
    set_wall(yard, WALL_SOLID, 8, 5, true);
    put_emitter(yard, "vent", 9, 5, (struct emitter){{{layer_key("smoke"), 1}}, .radius = 1});
    run(yard, 1);
    ck_assert_uint_eq(total_of(yard, SMOKE), UINT64_C(3) * 6554);
    set_wall(yard, WALL_LOW_X, 10, 5, false);
    run(yard, 1);
    ck_assert_uint_eq(value_at(yard, SMOKE, 10, 5), 6554);
    yard_destroy(yard);
}
END_TEST

START_TEST(a_name_stands_for_an_id_and_what_is_under_it)
{
    struct yard *yard = still_yard();
    static const char *const ids[] = {"hall", "hall/a", "hall/a/1", "hallway"};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        put_emitter(yard, ids[i], 1, 1, waiting_smoke(0));
    }
    ck_assert(effects_are_settled(yard->effects) && !effects_are_unsaved(yard->effects));
    ck_assert_uint_eq(effects_switch(yard->effects, "hall", true), 3);
    ck_assert_uint_eq(effects_switch(yard->effects, "hall/a", false), 2);
    ck_assert_uint_eq(effects_switch(yard->effects, "hal", true), 0);
    ck_assert(is_on(yard, "hall") && !is_on(yard, "hall/a/1") && !is_on(yard, "hallway"));
    effects_remove_emitter(yard->effects, "hall");
    ck_assert_uint_eq(effects_switch(yard->effects, "hall", false), 2);
    yard_destroy(yard);
}
END_TEST

START_TEST(fuel_is_used_once_unless_it_is_switched_on_again)
{
    struct yard *yard = still_yard();
    put_emitter(yard, "chair", 1, 1, waiting_smoke(500));
    put_trigger(yard, "hot", 1, 1, (struct trigger){layer_key("heat"), 0.5F, .starts = "chair"});
    flood_room(yard, HEAT, 0.5F);
    run(yard, 2);
    effects_switch(yard->effects, "chair", false);
    for (int i = 0; i < 2; i++) {
        flood_room(yard, HEAT, 0);
        flood_room(yard, HEAT, 1);
        ck_assert(is_on(yard, "chair") == (i == 0));
        settle(yard);
        ck_assert_uint_eq(total_of(yard, SMOKE), UINT64_C(5) * 655);
    }
    effects_switch(yard->effects, "chair", true);
    settle(yard);
    ck_assert_uint_eq(total_of(yard, SMOKE), UINT64_C(10) * 655);
    yard_destroy(yard);
}
END_TEST

START_TEST(a_stop_wins_whichever_was_put_or_is_named_first)
{
    for (int order = 0; order < 4; order++) {
        struct yard *yard = still_yard();
        const struct trigger both[] = {{layer_key("heat"), 0.5F, .starts = "fire/1"},
                                       {layer_key("heat"), 0.5F, .stops = "fire"}};
        put_emitter(yard, "fire/1", 1, 1, waiting_smoke(0));
        put_trigger(yard, order / 2 ? "a" : "z", 1, 1, both[order % 2]);
        put_trigger(yard, "m", 1, 1, both[1 - order % 2]);
        flood_room(yard, HEAT, 1);
        ck_assert(!is_on(yard, "fire/1") && state_of(yard, "m").firings == 1);
        yard_destroy(yard);
    }
}
END_TEST

START_TEST(a_once_trigger_fires_once_but_still_holds_and_releases)
{
    struct yard *yard = still_yard();
    put_emitter(yard, "fire", 1, 1, waiting_smoke(0));
    put_trigger(yard, "hot", 1, 1, (struct trigger){layer_key("heat"), 1, .starts = "fire"});
    put_trigger(yard, "wet", 1, 1,
                (struct trigger){layer_key("water"), 0.5F, .is_once = 1, .stops = "fire"});
    flood_room(yard, WATER, 1);
    flood_room(yard, WATER, 0);
    ck_assert(!state_of(yard, "wet").holds);
    flood_room(yard, WATER, 1);
    flood_room(yard, HEAT, 1);
    ck_assert(state_of(yard, "wet").holds && state_of(yard, "wet").firings == 1 &&
              !is_on(yard, "fire"));
    effects_remove_trigger(yard->effects, "wet");
    flood_room(yard, HEAT, 0);
    flood_room(yard, HEAT, 1);
    ck_assert(is_on(yard, "fire") && state_of(yard, "hot").firings == 2);
    yard_destroy(yard);
}
END_TEST

static void count_trigger(void *count, const struct trigger_state *state)
{
    (void)state;
    ++*(int *)count;
}

static int count_since(const struct yard *yard, uint64_t stamp)
{
    int count = 0;
    effects_visit_triggers(yard->effects, stamp, count_trigger, &count);
    return count;
}

START_TEST(a_below_trigger_fires_on_an_untouched_layer_and_takes_the_stamp)
{
    struct yard *yard = still_yard();
    put_trigger(yard, "dry", 1, 1, (struct trigger){layer_key("water"), 1e-9F, .is_below = 1});
    put_trigger(yard, "hot", 1, 1, (struct trigger){layer_key("heat"), 1e-9F, .is_below = 0});
    settle(yard);
    ck_assert(state_of(yard, "dry").firings == 1 && state_of(yard, "hot").firings == 0);
    ck_assert_uint_eq(effects_trigger_stamp(yard->effects), 2);
    ck_assert(count_since(yard, 0) == 2 && count_since(yard, 2) == 1 && count_since(yard, 3) == 0);
    flood_room(yard, WATER, 1);
    flood_room(yard, WATER, 0);
    ck_assert_uint_eq(state_of(yard, "dry").firings, 2);
    yard_destroy(yard);
}
END_TEST

START_TEST(idle_triggers_and_waiting_emitters_cost_a_step_nothing)
{
    struct yard *yard = still_yard();
    for (uint32_t i = 0; i < 1000; i++) {
        const char *id = test_format("%u", i);
        put_emitter(yard, id, i % 200, i / 200, waiting_smoke(0));
        put_trigger(yard, id, i % 200, 100 + i / 200,
                    (struct trigger){layer_key("smoke"), 1, .is_once = 0});
    }
    effects_switch(yard->effects, "5", true);
    run(yard, 2);
    ck_assert_uint_eq(yard->work, PLOT_CELLS);
    yard_destroy(yard);
}
END_TEST

static void put_fittings(struct yard *yard)
{
    put_emitter(yard, "fire", 1, 1, waiting_smoke(0));
    put_trigger(yard, "hot", 1, 1, (struct trigger){layer_key("heat"), 0.5F, .starts = "fire"});
    put_trigger(yard, "wet", 1, 1, (struct trigger){layer_key("water"), 0.5F, .stops = "fire"});
}

START_TEST(triggers_are_kept_and_layers_may_change_places)
{
    struct yard *yard = still_yard();
    put_fittings(yard);
    flood_room(yard, WATER, 1);
    save(yard);
    yard->store.count = 0;
    ck_assert(effects_save(yard->effects, true, store_part, yard) == FOG_OK);
    yard->names = (struct layer_names){0};
    ck_assert(layer_names_add(&yard->names, "water", NULL) == FOG_OK);
    ck_assert(layer_names_add(&yard->names, "heat", NULL) == FOG_OK);
    ck_assert(layer_names_add(&yard->names, "smoke", NULL) == FOG_OK);
    restart(yard);
    put_fittings(yard);
    load(yard);
    ck_assert(total_of(yard, 0) == UINT64_C(100) * LAYER_FULL &&
              effects_step_count(yard->effects) == 1);
    ck_assert(count_since(yard, 1) == 1 && count_since(yard, 2) == 0);
    flood_room(yard, 1, 1);
    ck_assert(state_of(yard, "wet").firings == 1 && state_of(yard, "hot").holds &&
              !is_on(yard, "fire"));
    yard_destroy(yard);
}
END_TEST

START_TEST(what_is_put_anew_does_not_inherit_a_stored_state)
{
    for (int was_missing = 0; was_missing < 2; was_missing++) {
        struct yard *yard = still_yard();
        put_fittings(yard);
        flood_room(yard, HEAT, 1);
        save(yard);
        if (was_missing) {
            restart(yard);
            load(yard);
        }
        put_fittings(yard);
        restart(yard);
        put_fittings(yard);
        load(yard);
        ck_assert(!is_on(yard, "fire") && state_of(yard, "hot").firings == 0);
        yard_destroy(yard);
    }
}
END_TEST

START_TEST(nonsense_is_damage_and_what_has_no_place_is_passed_over)
{
    static const struct {
        const char *name;
        size_t size;
        enum fog_status status;
    } parts[] = {
        {"steps", 7, FOG_DAMAGED},
        {"other", 8, FOG_DAMAGED},
        {"emitter/fire", 8, FOG_DAMAGED},
        {"emitter/fire", 9, FOG_DAMAGED},
        {"plot/0/1/0/heat", 2, FOG_DAMAGED},
        {"plot/0/0/0/heat", 3, FOG_DAMAGED},
        {"plot/0/0", 2, FOG_DAMAGED},
        {"plot/0/0/0/heat", 2050, FOG_DAMAGED},
        {"plot/0/-32/0/heat", 2, FOG_DAMAGED},
        {"plot/1/0/0/heat", 2, FOG_OK},
        {"plot/0/224/0/heat", 2, FOG_OK},
        {"plot/0/0/0/acid", 2, FOG_OK},
        {"plot/0/192/192/heat", 2048, FOG_OK},
    };
    uint8_t bytes[2050];
    memset(bytes, 0xff, sizeof bytes);
    struct yard *yard = still_yard();
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        ck_assert_msg(effects_load(yard->effects, parts[i].name,
                                   (struct bytes){bytes, parts[i].size}) == parts[i].status,
                      "%s", parts[i].name);
    }
    ck_assert_uint_eq(total_of(yard, HEAT), UINT64_C(8) * 8 * LAYER_FULL);
    yard_destroy(yard);
}
END_TEST

TEST_MAIN(an_emitter_reaches_the_open_cells_that_it_can_see,
          a_name_stands_for_an_id_and_what_is_under_it,
          fuel_is_used_once_unless_it_is_switched_on_again,
          a_stop_wins_whichever_was_put_or_is_named_first,
          a_once_trigger_fires_once_but_still_holds_and_releases,
          a_below_trigger_fires_on_an_untouched_layer_and_takes_the_stamp,
          idle_triggers_and_waiting_emitters_cost_a_step_nothing,
          triggers_are_kept_and_layers_may_change_places,
          what_is_put_anew_does_not_inherit_a_stored_state,
          nonsense_is_damage_and_what_has_no_place_is_passed_over)
