/*
 * How an explorer among walls picks where to go next: it looks a few ways, and heads for the
 * farthest place that it has not been near lately. That takes no map of routes, in any scene.
 */
#ifndef FOG_FOGLOAD_ROAM_H
#define FOG_FOGLOAD_ROAM_H

#include "base/random.h"
#include "sight/way.h"

enum {
    ROAM_MEMORY = 512
};

/* Has been nowhere, when zeroed. */
struct roam {
    uint8_t visits[ROAM_MEMORY / 2]; /* Four bits for each place. Distant places share them. */
};

/* A cell to which the way is straight, or `from` if it is shut in. */
struct cell roam_choose(struct roam *roam, const struct walls *walls, struct cell from,
                        struct random *random);

#endif
