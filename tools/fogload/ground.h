/* Where simulated explorers can be in a scene with walls: its largest open area. */
#ifndef FOG_FOGLOAD_GROUND_H
#define FOG_FOGLOAD_GROUND_H

#include "base/random.h"
#include "sight/way.h"

struct ground {
    struct geometry geometry;
    struct walls *walls;
    struct cell_set area;
    uint32_t *cells_before; /* How many of the area's are before each row, and then in all. */
};

/* Finds the area, given the first two fields. It owns the walls: free it even if this fails. */
FOG_MUST_USE enum fog_status ground_complete(struct ground *ground, struct fog_error *error);
void ground_free(struct ground *ground);

/* Any cell of the area, each as likely. */
struct cell ground_pick(const struct ground *ground, struct random *random);

struct point ground_centre(const struct ground *ground, struct cell cell);

/* Two open places with a wall between them, the first in the area. */
struct crossing {
    struct point near;
    struct point far;
};

/* Looks for one no wider than this, with no way round as short as that. In metres. */
bool ground_find_crossing(const struct ground *ground, struct random *random, double widest,
                          double way_round, struct crossing *crossing);

#endif
