/* The points of reachable_from, and of a fixture's `at`. */
#ifndef FOG_FORMATS_CONFIG_START_H
#define FOG_FORMATS_CONFIG_START_H

#include "formats/config_key.h"

enum {
    LIMIT_STARTS = 256
};

struct starts {
    size_t count;
    struct start {
        float x;
        float y; /* 0 if not given. */
        float z;
        bool has_y;
    } items[LIMIT_STARTS];
};

/* Reads "1 2, 3 4 5" or "(1, 2) (3, 4, 5)". One point may also be "1, 2". */
setting_reader setting_read_starts;

#endif
