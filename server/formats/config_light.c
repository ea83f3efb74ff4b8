/* [light ID] and [fog ID]: what brightens and thickens the air in one place. */
#include "formats/config_fixture.h"
#include "formats/weather_text.h"

/* clang-format off */
#define LENGTH   {MEASURE_METRES, "0.001", "1e9"}
#define HEIGHT   {MEASURE_METRES, "-1e9", "1e9"}
#define STRENGTH {MEASURE_NUMBER, "0", "1000"}
#define BEARING  {MEASURE_DEGREES, "-360", "360"}
#define CONE     {MEASURE_DEGREES, "0", "360"}
/* clang-format on */

static const float boundless = 1e9F;

static enum fog_status read_colour(const struct setting *setting, struct fog_error *error)
{
    return weather_parse_colour(setting->text, setting->field, error);
}

static enum fog_status read_float_switch(const struct setting *setting, struct fog_error *error)
{
    return weather_parse_value(&(struct air_setting){.unit = AIR_SWITCH}, setting->text,
                               setting->field, error);
}

/* A double would round a large one. */
static enum fog_status read_character(const struct setting *setting, struct fog_error *error)
{
    int64_t *id = setting->field;
    return text_to_int64(setting->text, id) && *id > 0
               ? FOG_OK
               : error_fail(error, FOG_INVALID,
                            "\"%.60s\" is not a character's id, which is a whole number from 1",
                            setting->text);
}

#define FIELD(member) offsetof(struct placing, fixture.terms.light.member)
static const struct config_key light_keys[] = {
    PLACING_KEYS,
    {"carrier", read_character, FIELD(carrier), NULL, {0}},
    {"range", setting_read_float, FIELD(range), NULL, LENGTH},
    {"intensity", setting_read_float, FIELD(shine.intensity), "1", STRENGTH},
    {"colour", read_colour, FIELD(shine.colour), "#ffffff", {0}},
    {"direction", setting_read_float, FIELD(direction), NULL, BEARING},
    {"inner_angle", setting_read_float, FIELD(inner_angle), NULL, CONE},
    {"outer_angle", setting_read_float, FIELD(outer_angle), NULL, CONE},
    {"turns", setting_read_flag, FIELD(turns), NULL, {0}},
    {"ignores_walls", setting_read_flag, FIELD(ignores_walls), NULL, {0}},
    {"lights_fog", read_float_switch, FIELD(shine.lights_fog), "yes", {0}},
    {"glow", setting_read_float, FIELD(shine.glow), "1", STRENGTH},
    {0},
};
#undef FIELD

#define FIELD(member) offsetof(struct placing, fixture.terms.fog_volume.member)
static const struct config_key fog_keys[] = {
    PLACING_KEYS,
    {"radius", setting_read_float, FIELD(radius), NULL, LENGTH},
    {"width", setting_read_float, FIELD(width), NULL, LENGTH},
    {"depth", setting_read_float, FIELD(depth), NULL, LENGTH},
    {"density", setting_read_float, FIELD(density), NULL, STRENGTH},
    {"colour", read_colour, FIELD(colour), "#ffffff", {0}},
    {"bottom", setting_read_float, FIELD(bottom), NULL, HEIGHT},
    {"top", setting_read_float, FIELD(top), NULL, HEIGHT},
    {0},
};
#undef FIELD

static enum fog_status check_light_keys(const struct placing *placing, struct fog_error *error)
{
    static const char *const needs[][2] = {{"direction", "outer_angle"},
                                           {"inner_angle", "outer_angle"},
                                           {"turns", "carrier"},
                                           {"floor", "at"}};
    const bool is_carried = placing_has(placing, "carrier");
    if (is_carried && placing_has(placing, "at")) {
        error_set(error, FOG_INVALID, "a carried light is where its carrier is; remove one key");
        return placing_blame(placing, "at", FOG_INVALID, error);
    }
    enum fog_status status = is_carried ? FOG_OK : placing_require(placing, "at", "12 8", error);
    for (size_t i = 0; i < COUNT_OF(needs) && status == FOG_OK; i++) {
        status = placing_pair(placing, needs[i][0], needs[i][1], error);
    }
    return status == FOG_OK ? placing_require(placing, "range", "10 m", error) : status;
}

enum fog_status config_read_light(struct config_draft *draft, const struct ini_section *section,
                                  struct fog_error *error)
{
    struct placing placing = {.draft = draft, .section = section};
    enum fog_status status = placing_read(&placing, FIXTURE_LIGHT, light_keys, error);
    if (status == FOG_OK) {
        status = check_light_keys(&placing, error);
    }
    struct light *light = &placing.fixture.terms.light;
    if (!placing_has(&placing, "inner_angle")) {
        light->inner_angle = light->outer_angle;
    }
    return status == FOG_OK ? placing_add_all(&placing, error) : status;
}

static enum fog_status settle_heights(struct placing *placing, struct fog_error *error)
{
    struct fog_volume *volume = &placing->fixture.terms.fog_volume;
    const bool has_bottom = placing_has(placing, "bottom");
    const bool has_top = placing_has(placing, "top");
    if (!has_bottom && !has_top) {
        return FOG_OK;
    }
    volume->bottom = has_bottom ? volume->bottom : -boundless;
    volume->top = has_top ? volume->top : boundless;
    if (volume->top <= volume->bottom) {
        error_set(error, FOG_INVALID, "%g m is not above the bottom, which is at %g m", volume->top,
                  volume->bottom);
        return placing_blame(placing, "top", FOG_INVALID, error);
    }
    return FOG_OK;
}

enum fog_status config_read_fog(struct config_draft *draft, const struct ini_section *section,
                                struct fog_error *error)
{
    struct placing placing = {.draft = draft, .section = section};
    enum fog_status status = placing_read(&placing, FIXTURE_FOG_VOLUME, fog_keys, error);
    if (status == FOG_OK) {
        status = placing_require(&placing, "at", "12 8", error);
    }
    if (status == FOG_OK) {
        status = placing_require(&placing, "density", "0.3", error);
    }
    if (status == FOG_OK) {
        status = settle_heights(&placing, error);
    }
    return status == FOG_OK ? placing_add_all(&placing, error) : status;
}
