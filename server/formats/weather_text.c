#include "formats/weather_text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "formats/config_key.h"

#define SPACES " \t"

bool weather_copy_layer(char layer[LAYER_NAME_SIZE], const char *text, size_t size)
{
    if (size >= LAYER_NAME_SIZE) {
        return false;
    }
    for (size_t i = 0; i < size; i++) {
        layer[i] = (char)tolower((unsigned char)text[i]);
    }
    layer[size] = '\0';
    return true;
}

enum fog_status weather_parse_colour(const char *text, float *colour, struct fog_error *error)
{
    const bool has_hash = text[0] == '#';
    const char *digits = text + (strncasecmp(text, "0x", 2) == 0 ? 2 : has_hash);
    const size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[count] != '\0' || (count != 6 && !(count == 3 && has_hash))) {
        return error_fail(error, FOG_INVALID,
                          "\"%.60s\" is not a colour; write six hex digits, as in #ffa040", text);
    }
    const unsigned long bits = strtoul(digits, NULL, 16);
    *colour =
        (float)(count == 6 ? bits
                           : ((bits & 0xf00) << 8 | (bits & 0xf0) << 4 | (bits & 0xf)) * 0x11);
    return FOG_OK;
}

static enum fog_status parse_float(const char *text, struct number_range range, float *value,
                                   struct fog_error *error)
{
    return setting_read_float(&(struct setting){.text = text, .field = value, .range = &range},
                              error);
}

static bool is_of_distance_fog(const struct air_setting *setting)
{
    return setting->offset == offsetof(struct air, fog_start) ||
           setting->offset == offsetof(struct air, fog_end) ||
           setting->offset == offsetof(struct air, fog_max_opacity);
}

enum fog_status weather_parse_value(const struct air_setting *setting, const char *text,
                                    float *value, struct fog_error *error)
{
    if (setting->unit == AIR_COLOUR) {
        return weather_parse_colour(text, value, error);
    }
    if (setting->unit == AIR_SWITCH) {
        bool is_on = false;
        const enum fog_status status =
            setting_read_bool(&(struct setting){.text = text, .field = &is_on}, error);
        *value = is_on;
        return status;
    }
    if (is_of_distance_fog(setting) &&
        (strcasecmp(text, "off") == 0 || strcasecmp(text, "none") == 0)) {
        *value = 0;
        return FOG_OK;
    }
    static const enum measure measures[] = {[AIR_NUMBER] = MEASURE_NUMBER,
                                            [AIR_METRES] = MEASURE_METRES,
                                            [AIR_DEGREES] = MEASURE_DEGREES};
    char least[32];
    char most[32];
    snprintf(least, sizeof least, "%g", setting->least);
    snprintf(most, sizeof most, "%g", setting->most);
    return parse_float(text, (struct number_range){measures[setting->unit], least, most}, value,
                       error);
}

enum fog_status weather_parse_name(const char *name, struct air_setting *setting,
                                   struct fog_error *error)
{
    struct layer_names layers = {0};
    char layer[LAYER_NAME_SIZE];
    const char *dot = strchr(name, '.');
    if (dot != NULL && weather_copy_layer(layer, name, (size_t)(dot - name))) {
        const enum fog_status status = layer_names_add(&layers, layer, error);
        if (status != FOG_OK) {
            return status;
        }
    }
    for (size_t i = 0; air_setting_at(&layers, i, setting); i++) {
        if (config_key_is(name, setting->name)) {
            return FOG_OK;
        }
    }
    return air_find_setting(&layers, name, setting, error);
}

enum fog_status weather_parse_setting(const char *name, const char *text,
                                      struct air_setting *setting, float *value,
                                      struct fog_error *error)
{
    enum fog_status status = weather_parse_name(name, setting, error);
    if (status != FOG_OK) {
        return status;
    }
    status = weather_parse_value(setting, text, value, error);
    if (status != FOG_OK) {
        error_prefix(error, "%s: ", setting->name);
    }
    return status;
}

/* Gives what follows the layer's name at the start of the text, or NULL if there is none. */
static const char *take_layer(const char *text, char layer[LAYER_NAME_SIZE])
{
    const size_t size = strcspn(text, SPACES "=:<>");
    return size > 0 && weather_copy_layer(layer, text, size)
               ? text + size + strspn(text + size, SPACES)
               : NULL;
}

enum fog_status weather_parse_outputs(const char *text, struct typed_outputs *outputs,
                                      struct fog_error *error)
{
    static const struct number_range range = {MEASURE_NUMBER, "-1000", "1000"};
    char copy[INI_FILE_MAX_LINE_BYTES + 1];
    text_copy(copy, sizeof copy, text);
    *outputs = (struct typed_outputs){0};
    enum fog_status status = FOG_OK;
    for (char *rest = ini_trim(copy); status == FOG_OK && rest != NULL;) {
        char layer[LAYER_NAME_SIZE];
        const char *rate = take_layer(ini_trim(strsep(&rest, ",")), layer);
        rest = rest != NULL && *rest == '\0' ? NULL : rest;
        if (rate == NULL || *rate == '\0') {
            return error_fail(error, FOG_INVALID,
                              "\"%.100s\" is not a list of layers, each with what it gains in a "
                              "second; write it with points for decimals, as heat 0.8, smoke 0.5",
                              text);
        }
        for (size_t i = 0; i < outputs->count; i++) {
            if (strcmp(outputs->items[i].layer, layer) == 0) {
                return error_fail(error, FOG_INVALID, "%s is named twice; keep one", layer);
            }
        }
        if (outputs->count == LIMIT_EMITTER_OUTPUTS) {
            return error_fail(error, FOG_OVER_LIMIT, "the limit is %d layers an emitter",
                              LIMIT_EMITTER_OUTPUTS);
        }
        text_copy(outputs->items[outputs->count].layer, LAYER_NAME_SIZE, layer);
        status = parse_float(rate + strspn(rate, SPACES "=:"), range,
                             &outputs->items[outputs->count++].rate, error);
    }
    return status;
}

enum fog_status weather_parse_condition(const char *text, struct typed_condition *condition,
                                        struct fog_error *error)
{
    static const struct number_range range = {MEASURE_NUMBER, "0", "1"};
    static const struct {
        const char *word;
        bool is_below;
    } sides[] = {{"above", false}, {">=", false}, {">", false}, {"below", true}, {"<", true}};
    const char *rest = take_layer(text, condition->layer);
    for (size_t i = 0; rest != NULL && i < COUNT_OF(sides); i++) {
        const size_t size = strlen(sides[i].word);
        if (strncasecmp(rest, sides[i].word, size) == 0 && rest[size] != '\0' &&
            rest[size] != '=') {
            condition->is_below = sides[i].is_below;
            const enum fog_status status = parse_float(rest + size + strspn(rest + size, SPACES),
                                                       range, &condition->threshold, error);
            return status == FOG_OK && condition->threshold == 0
                       ? error_fail(error, FOG_INVALID,
                                    "the threshold must be more than 0; for any trace of a layer, "
                                    "write 0.01")
                       : status;
        }
    }
    return error_fail(error, FOG_INVALID,
                      "\"%.100s\" is not a layer, above or below, and a threshold, as in heat "
                      "above 0.3",
                      text);
}
