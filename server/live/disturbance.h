/* Finding those whose sight a change in their instance may reach. */
#ifndef FOG_LIVE_DISTURBANCE_H
#define FOG_LIVE_DISTURBANCE_H

#include "live/presence.h"

enum disturbance {
    DISTURBS_EFFECTS, /* Only layers that hide nothing have changed. */
    DISTURBS_VIEWS,   /* They see otherwise, but explore nothing for it now. */
    DISTURBS_SIGHT,   /* They are to look again, in an order that no restart changes. */
    DISTURBS_EYES,    /* And their eyes may be in another cell, or at another height. */
};

void disturbance_spread(struct instance *instance, uint32_t floor, struct cell_rect cells,
                        enum disturbance kind);

/* Puts it last among its instance's lookers, unless it is one already. */
void disturbance_queue(struct presence *presence);

#endif
