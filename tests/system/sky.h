/* The commands that change the weather. None of the macros waits. */
#ifndef FOG_SYSTEM_SKY_H
#define FOG_SYSTEM_SKY_H

#include "system/keep.h"
#include "system/watcher.h"

#define BY_COMMAND "weather_clock = commands\n"

#define SET_LIGHT(peer, ...) ORDER(peer, SetLight, set_light, SET_LIGHT, .scene = __VA_ARGS__)
#define SET_VOLUME(peer, ...)                                                                      \
    ORDER(peer, SetFogVolume, set_fog_volume, SET_FOG_VOLUME, .scene = __VA_ARGS__)
#define SET_EMITTER(peer, ...)                                                                     \
    ORDER(peer, SetEmitter, set_emitter, SET_EMITTER, .scene = __VA_ARGS__)
#define SET_TRIGGER(peer, ...)                                                                     \
    ORDER(peer, SetTrigger, set_trigger, SET_TRIGGER, .scene = __VA_ARGS__)
#define SWITCH(peer, ...)                                                                          \
    ORDER(peer, SwitchEmitters, switch_emitters, SWITCH_EMITTERS, .scene = __VA_ARGS__)
#define FILL(peer, ...) ORDER(peer, Fill, fill, FILL, .scene = __VA_ARGS__)
#define SET_WEATHER(peer, ...)                                                                     \
    ORDER(peer, SetWeather, set_weather, SET_WEATHER, .scene = __VA_ARGS__)

/* Fields of SET_WEATHER, SET_EMITTER and SET_VOLUME. */
#define SETTING(...)                                                                               \
    .n_settings = 1,                                                                               \
    .settings = (&(Fog__Setting *){                                                                \
        &(Fog__Setting){.base = PROTOBUF_C_MESSAGE_INIT(&fog__setting__descriptor), __VA_ARGS__}})
#define GIVES(...)                                                                                 \
    .n_outputs = 1, .outputs = (&(Fog__Output *){&(Fog__Output){                                   \
                        PROTOBUF_C_MESSAGE_INIT(&fog__output__descriptor), __VA_ARGS__}})
#define DISC(...)                                                                                  \
    .shape_case = FOG__SET_FOG_VOLUME__SHAPE_DISC,                                                 \
    .disc = (&(Fog__Disc){PROTOBUF_C_MESSAGE_INIT(&fog__disc__descriptor), __VA_ARGS__})

static inline void set_air(struct peer *peer, const char *scene, const char *name, float value)
{
    SET_WEATHER(peer, (char *)scene, SETTING((char *)name, value));
    peer_await_acks(peer);
}

static inline void take_steps(struct peer *peer, const char *scene, uint64_t instance, int count)
{
    for (int i = 0; i < count; i++) {
        ORDER(peer, StepWeather, step_weather, STEP_WEATHER, (char *)scene, instance);
    }
    peer_await_acks(peer);
}

/* Of a 1 m cell. */
static inline bool has_explored(struct peer *peer, int64_t character, const char *scene, int x,
                                int z)
{
    peer_await_acks(peer);
    return peer_fog_at(peer, character, scene, (float)x + 0.5F, (float)z + 0.5F) < CELL_UNEXPLORED;
}

#endif
