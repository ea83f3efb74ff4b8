/* The numbers that say how one floor's air is lit and fogged, and how its layers behave. */
#ifndef FOG_WEATHER_AIR_H
#define FOG_WEATHER_AIR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum {
    LIMIT_LAYERS = 8,
    LAYER_NAME_SIZE = 32 + 1,
};

/* A scene's layers. A layer's index is its place here; what is stored has its key instead. */
struct layer_names {
    size_t count;
    char names[LIMIT_LAYERS][LAYER_NAME_SIZE];
    uint32_t keys[LIMIT_LAYERS];
};

/* Never 0. */
uint32_t layer_key(const char *name);

/* Refuses a name that is taken or is not 1 to 32 of a-z, 0-9, _ and -, and one too many. */
FOG_MUST_USE enum fog_status layer_names_add(struct layer_names *names, const char *name,
                                             struct fog_error *error);

/* Each gives the index, or -1. The error then lists the layers that there are. */
int layer_names_find(const struct layer_names *names, const char *name, struct fog_error *error);
int layer_names_find_key(const struct layer_names *names, uint32_t key);

/* Here and below all are floats, so that one table can name them. A colour is 0xRRGGBB. */
struct layer_terms {
    float rate;    /* From 0 to 1: how far each step evens out neighbours. */
    float decay;   /* The share that is lost in a second. */
    float density; /* Extinction per metre, at a value of 1. 0 obscures nothing. */
    float felt_at; /* A character is in the effect from this value up. */
    float colour;
};

/* What each kind of light has. Its glow is for pictures, and plays no part in sight. */
struct shine {
    float intensity;
    float colour;
    float lights_fog; /* 0 or 1. */
    float glow;
};

struct air {
    struct shine ambient;
    struct shine sun;
    float sun_azimuth;   /* Where it stands, in degrees from +Z towards +X. */
    float sun_elevation; /* In degrees. At 0 or less it has set. */

    float fog_density; /* Extinction per metre, at and below the base. */
    float fog_base_height;
    float fog_falloff; /* Per metre above the base. */
    float fog_start;
    float fog_end; /* 0: no distance fog. */
    float fog_max_opacity;
    float fog_colour;

    struct layer_terms layers[LIMIT_LAYERS];
};

/* Clear and fully lit. Layers called heat, water and smoke get terms that suit them. */
struct air air_default(const struct layer_names *names);

enum air_unit {
    AIR_NUMBER,
    AIR_METRES,
    AIR_DEGREES,
    AIR_COLOUR,
    AIR_SWITCH,
};

/* One of its numbers, under the name that the config and SetWeather share. */
struct air_setting {
    char name[LAYER_NAME_SIZE + 16]; /* Such as "ambient_light", "fog_end" or "smoke.rate". */
    size_t offset;
    enum air_unit unit;
    float least;
    float most;
};

/* Gives each in turn, from index 0. False past the last. */
bool air_setting_at(const struct layer_names *names, size_t index, struct air_setting *setting);

/* The error suggests a name, if one is close. */
FOG_MUST_USE enum fog_status air_find_setting(const struct layer_names *names, const char *name,
                                              struct air_setting *setting, struct fog_error *error);

/* The error names the setting and its range. */
FOG_MUST_USE enum fog_status air_check_value(const struct air_setting *setting, double value,
                                             struct fog_error *error);

static inline float *air_field(struct air *air, const struct air_setting *setting)
{
    return (float *)(void *)((char *)air + setting->offset);
}

#endif
