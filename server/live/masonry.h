/* An instance's own walls: the layout's, then its doors, then its changes in the order made. */
#ifndef FOG_LIVE_MASONRY_H
#define FOG_LIVE_MASONRY_H

#include "live/fixtures.h"

/* Sets its bounds, and a door's floor. One that changes no wall gets none. */
void masonry_measure(struct fitting *fitting);

/* Works out the walls of these cells afresh. */
void masonry_rebuild(struct instance *instance, uint32_t floor, struct cell_rect cells);

/* Back to the layout's. */
void masonry_clear(struct instance *instance);

#endif
