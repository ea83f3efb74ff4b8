/* The weather's clock runs only while there is something to step. */
#include "engine/stepping.h"

#include "rules/climate.h"
#include "support/rig.h"
#include "support/test.h"

static void pass_seconds(struct rig *rig, int seconds)
{
    for (int i = 0; i < 10 * seconds; i++) {
        rig_tick(rig, 100);
        engine_work(rig->engine);
        rig_settle(rig);
    }
}

static void assert_at_rest(struct rig *rig)
{
    const struct engine_counts before = rig->counts;
    ck_assert_int_eq(stepping_due_ms(rig->engine), INT64_MAX);
    pass_seconds(rig, 20);
    ck_assert_uint_eq(rig->counts.weather_steps, before.weather_steps);
    ck_assert_uint_eq(rig->counts.commits, before.commits);
}

START_TEST(settled_weather_takes_no_steps_and_writes_nothing)
{
    struct fog_error error;
    struct layer_names layers = {0};
    ASSERT_OK(layer_names_add(&layers, "heat", &error));
    struct rig *rig = rig_create();
    rig->plans[0].rules.climate = climate_create(&layers);
    rig->plans[0].rules.weather_step_ms = 100;
    pass_seconds(rig_start(rig), 1);
    assert_at_rest(rig);

    rig_order(rig, (struct order){.kind = ORDER_FILL, .scene = rig_scene(rig, FIELD), .value = 1});
    const struct engine_counts before = rig->counts;
    pass_seconds(rig, 10);
    ck_assert_uint_ge(rig->counts.weather_steps - before.weather_steps, 99);
    ck_assert_uint_le(rig->counts.weather_steps - before.weather_steps, 100);
    ck_assert_uint_le(rig->counts.commits - before.commits, 4);

    pass_seconds(rig, 120);
    assert_at_rest(rig);
    ck_assert_int_eq(rig_ask(rig, "SELECT count(*) FROM part WHERE name LIKE '%/plot/%'"), 0);
    rig_destroy(rig);
}
END_TEST

TEST_MAIN(settled_weather_takes_no_steps_and_writes_nothing)
