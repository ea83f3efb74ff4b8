#include "live/weather_parts.h"

#include <string.h>

/* Each layer's parts, and its emitters' and triggers', begin with this. */
#define EFFECTS_PREFIX "effects/"
#define LAST_STEP_PART EFFECTS_PREFIX "last step"

_Static_assert(sizeof EFFECTS_PREFIX + EFFECTS_PART_SIZE <= PART_NAME_SIZE, "every name fits");

static void save_part(void *instance, const char *part, struct bytes bytes)
{
    char name[PART_NAME_SIZE] = EFFECTS_PREFIX;
    text_copy(name + strlen(name), EFFECTS_PART_SIZE, part);
    instance_save_part(instance, name, bytes);
}

static void save_effects(struct weather *weather, bool is_whole)
{
    live_check(weather->instance->live,
               effects_save(weather->effects, is_whole, save_part, weather->instance) == FOG_OK);
}

void weather_save(struct weather *weather)
{
    if (weather != NULL && weather->effects != NULL && effects_are_unsaved(weather->effects)) {
        save_effects(weather, false);
    }
}

void weather_save_step(struct weather *weather, uint64_t stream, uint64_t number)
{
    const uint64_t last[] = {weather->last_stream = stream, weather->last_number = number};
    if (weather->effects != NULL) {
        weather_save(weather);
        instance_save_part(weather->instance, LAST_STEP_PART,
                           (struct bytes){(const uint8_t *)last, sizeof last});
    }
}

enum fog_status weather_load(struct weather *weather, const char *part, struct bytes bytes)
{
    uint64_t last[2];
    if (weather == NULL || weather->effects == NULL ||
        strncmp(part, EFFECTS_PREFIX, strlen(EFFECTS_PREFIX)) != 0) {
        return FOG_OK;
    }
    weather_rouse(weather);
    if (strcmp(part, LAST_STEP_PART) != 0) {
        return effects_load(weather->effects, part + strlen(EFFECTS_PREFIX), bytes);
    }
    if (bytes.size != sizeof last) {
        return FOG_DAMAGED;
    }
    memcpy(last, bytes.data, sizeof last);
    weather->last_stream = last[0];
    weather->last_number = last[1];
    return FOG_OK;
}

static void pass_part(void *context, const char *part, struct bytes bytes)
{
    struct weather *new = context;
    live_check(new->instance->live,
               bytes.size == 0 || effects_load(new->effects, part, bytes) != FOG_NO_MEMORY);
}

void weather_hand_over(struct weather *old, struct weather *new)
{
    if (old->effects == NULL) {
        return;
    }
    instance_save_part(old->instance, EFFECTS_PREFIX, (struct bytes){0});
    if (new != NULL &&new->effects != NULL) {
        live_check(new->instance->live, effects_save(old->effects, true, pass_part, new) == FOG_OK);
        save_effects(new, true);
        weather_save_step(new, old->last_stream, old->last_number);
        weather_calm(new);
        weather_rouse(new);
    }
}
