/* For what the simulation itself needs, as against what it checks. */
#ifndef FOG_SIM_MUST_H
#define FOG_SIM_MUST_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define MUST(...) must_hold(__VA_ARGS__, __FILE__, __LINE__)

static inline void must_hold(bool holds, const char *file, int line)
{
    if (!holds) {
        fprintf(stderr, "%s:%d: the simulation cannot go on\n", file, line);
        abort();
    }
}

#endif
