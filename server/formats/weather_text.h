/* The weather's values as people type them, in a config or to fogctl. */
#ifndef FOG_FORMATS_WEATHER_TEXT_H
#define FOG_FORMATS_WEATHER_TEXT_H

#include "weather/features.h"

/*
 * Reads a value for the setting of that name, which may be in any letter case and say "color".
 * `setting` gets the name that SetWeather takes. Any layer's name passes: the scene is not known.
 */
FOG_MUST_USE enum fog_status weather_parse_setting(const char *name, const char *text,
                                                   struct air_setting *setting, float *value,
                                                   struct fog_error *error);

/* Only finds the setting. */
FOG_MUST_USE enum fog_status weather_parse_name(const char *name, struct air_setting *setting,
                                                struct fog_error *error);

/* Only reads the value, once the setting is found. The error does not name it. */
FOG_MUST_USE enum fog_status weather_parse_value(const struct air_setting *setting,
                                                 const char *text, float *value,
                                                 struct fog_error *error);

/* #rrggbb, #rgb, rrggbb or 0xrrggbb. */
FOG_MUST_USE enum fog_status weather_parse_colour(const char *text, float *colour,
                                                  struct fog_error *error);

struct typed_outputs {
    size_t count;
    struct {
        char layer[LAYER_NAME_SIZE];
        float rate;
    } items[LIMIT_EMITTER_OUTPUTS];
};

/* "heat 0.8, smoke 0.5" */
FOG_MUST_USE enum fog_status weather_parse_outputs(const char *text, struct typed_outputs *outputs,
                                                   struct fog_error *error);

struct typed_condition {
    char layer[LAYER_NAME_SIZE];
    bool is_below;
    float threshold;
};

/* "heat above 0.3", "water below 0.1", or the same with >, >= or <. */
FOG_MUST_USE enum fog_status weather_parse_condition(const char *text,
                                                     struct typed_condition *condition,
                                                     struct fog_error *error);

/* Copies a layer's name in lower case. False if it does not fit. */
bool weather_copy_layer(char layer[LAYER_NAME_SIZE], const char *text, size_t size);

#endif
