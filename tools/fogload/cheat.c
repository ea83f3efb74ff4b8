#include "fogload/cheat.h"

/* A leap of 2.5 s is within the budget, so it would go on working if a connection refilled that. */
static const struct cheat cheats[CHEAT_WAYS] = {
    {"double_speed", .pace = 2, .clock_rate = 1},
    {"jumps", .pace = 1, .clock_rate = 1, .leap_seconds = 10},
    {"fast_clock", .pace = 2, .clock_rate = 2},
    {"reconnecting", .pace = 1, .clock_rate = 1, .leap_seconds = 2.5, CHEAT_REPLACES_CONNECTION},
    {"second_connection", .pace = 1, .clock_rate = 1, .leap_seconds = 2.5, CHEAT_ADDS_CONNECTION},
    {"old_token", .pace = 2, .clock_rate = 1, .connection = CHEAT_REPLACES_CONNECTION,
     .uses_old_token = true},
    [CHEAT_THROUGH_WALLS] = {"through_walls", .clock_rate = 1},
};

const struct cheat *cheat_of_way(int way)
{
    return &cheats[way];
}
