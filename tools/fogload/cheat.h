/* The ways in which a simulated player tries to go where its token does not allow. */
#ifndef FOG_FOGLOAD_CHEAT_H
#define FOG_FOGLOAD_CHEAT_H

#include <stdbool.h>

enum {
    CHEAT_WAYS = 7,
    CHEAT_THROUGH_WALLS = CHEAT_WAYS - 1, /* Last, since not every scene has room for it. */
};

enum cheat_connection {
    CHEAT_KEEPS_CONNECTION,
    CHEAT_REPLACES_CONNECTION,
    CHEAT_ADDS_CONNECTION,
};

struct cheat {
    const char *name;
    int pace;       /* Times the top speed. */
    int clock_rate; /* Times the true clock. */
    /* Its trick, which it plays once a second. */
    double leap_seconds;
    enum cheat_connection connection;
    bool uses_old_token; /* To be at that token's start, and go at its speed. */
};

const struct cheat *cheat_of_way(int way);

#endif
