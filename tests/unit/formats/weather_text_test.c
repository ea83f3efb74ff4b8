#include "formats/weather_text.h"

#include "base/random.h"
#include "support/test.h"

static struct fog_error error;
static struct air_setting setting;
static float value;

START_TEST(a_value_is_read_by_its_settings_unit)
{
    static const struct {
        const char *name;
        const char *text;
        float value;
    } cases[] = {
        {"ambient_light", "0.25", 0.25F},
        {"Ambient_Light", "25 %", 0.25F},
        {"fog_end", "1.5 km", 1500},
        {"fog_end", "OFF", 0},
        {"fog_start", "none", 0},
        {"sun_elevation", "-12°", -12},
        {"sun_lights_fog", "off", 0},
        {"sun_lights_fog", "Yes", 1},
        {"fog_colour", "#FFa040", 0xffa040},
        {"fog_color", "102030", 0x102030},
        {"Gas.Color", "0x00ff00", 0x00ff00},
        {"sun_colour", "#fa4", 0xffaa44},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ASSERT_OK(weather_parse_setting(cases[i].name, cases[i].text, &setting, &value, &error));
        ck_assert_msg(value == cases[i].value, "%s gave %g", cases[i].text, value);
    }
    ASSERT_OK(weather_parse_setting("Gas.Color", "#123", &setting, &value, &error));
    ck_assert_str_eq(setting.name, "gas.colour");
}
END_TEST

START_TEST(a_bad_value_or_name_is_explained)
{
    static const char *const cases[][3] = {
        {"fog_colour", "red", "fog_colour: \"red\" is not a colour"},
        {"fog_colour", "255", "not a colour"},
        {"fog_colour", "#ffa04080", "not a colour"},
        {"fog_colour", "", "not a colour"},
        {"fog_density", "0,5", "could mark decimals"},
        {"fog_density", "nan", "is not a number"},
        {"fog_density", "off", "is not a number"},
        {"smoke.rate", "2", "from 0 to 1"},
        {"fog_densty", "1", "did you mean fog_density?"},
        {"smoke.decy", "1", "did you mean smoke.decay?"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_int_ne(weather_parse_setting(cases[i][0], cases[i][1], &setting, &value, &error),
                         FOG_OK);
        ASSERT_CONTAINS(error.message, cases[i][2]);
    }
}
END_TEST

START_TEST(outputs_and_conditions_take_the_usual_signs)
{
    struct typed_outputs outputs;
    ASSERT_OK(weather_parse_outputs("Heat=0.5,smoke: -2, water 25%,", &outputs, &error));
    ck_assert_uint_eq(outputs.count, 3);
    ck_assert_str_eq(outputs.items[0].layer, "heat");
    ck_assert_float_eq(outputs.items[1].rate, -2);
    ck_assert_float_eq(outputs.items[2].rate, 0.25F);
    ASSERT_FAILS(weather_parse_outputs("heat 0,8", &outputs, &error), FOG_INVALID, "decimals");
    ASSERT_FAILS(weather_parse_outputs("a 1, a 2", &outputs, &error), FOG_INVALID, "twice");
    ASSERT_FAILS(weather_parse_outputs("a 1, b 1, c 1, d 1, e 1", &outputs, &error), FOG_OVER_LIMIT,
                 "4 layers");

    struct typed_condition when;
    ASSERT_OK(weather_parse_condition("water<0.5", &when, &error));
    ck_assert(when.is_below && when.threshold == 0.5F);
    ASSERT_OK(weather_parse_condition("heat >= 1", &when, &error));
    ck_assert(!when.is_below && when.threshold == 1);
    ASSERT_FAILS(weather_parse_condition("heat <= 1", &when, &error), FOG_INVALID, "above or");
    ASSERT_FAILS(weather_parse_condition("heat above 0", &when, &error), FOG_INVALID, "0.01");
}
END_TEST

START_TEST(whatever_is_accepted_is_in_range)
{
    static const char *const parts[] = {"heat", " ", ",", ".", "0",   "1",  "99", "e",  "-",
                                        "#",    "%", "<", "=", "off", "km", "0x", "fa4"};
    struct layer_names layers = {0};
    ASSERT_OK(layer_names_add(&layers, "heat", &error));
    struct random random = {7};
    int accepted = 0;
    for (int round = 0; round < 1500; round++) {
        const char *text = "";
        for (uint32_t left = random_below(&random, 5); left > 0; left--) {
            text = test_format("%s%s", text, parts[random_below(&random, COUNT_OF(parts))]);
        }
        for (size_t i = 0; air_setting_at(&layers, i, &setting); i++) {
            if (weather_parse_value(&setting, text, &value, NULL) == FOG_OK) {
                ASSERT_OK(air_check_value(&setting, value, &error));
                accepted++;
            }
        }
        struct typed_condition when;
        if (weather_parse_condition(test_format("heat<%s", text), &when, NULL) == FOG_OK) {
            ck_assert(when.threshold > 0 && when.threshold <= 1);
        }
    }
    ck_assert_int_gt(accepted, 500);
}
END_TEST

TEST_MAIN(a_value_is_read_by_its_settings_unit, a_bad_value_or_name_is_explained,
          outputs_and_conditions_take_the_usual_signs, whatever_is_accepted_is_in_range)
