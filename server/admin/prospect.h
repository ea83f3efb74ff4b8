/* The cells that an eye has a line to, sorted by what the weather does to them. */
#ifndef FOG_ADMIN_PROSPECT_H
#define FOG_ADMIN_PROSPECT_H

#include "live/glance.h"

enum prospect_kind {
    PROSPECT_VISIBLE,
    PROSPECT_DARK,     /* Too dark to be seen even through clear air. */
    PROSPECT_OBSCURED, /* Lit well enough for that, but the air is not clear. */
    PROSPECT_KINDS,
};

/* Empty when zeroed. No cell is of two kinds. */
struct prospect {
    struct cell_runs runs[PROSPECT_KINDS];
};

FOG_MUST_USE enum fog_status prospect_take(struct prospect *prospect, const struct outlook *outlook,
                                           struct eye eye);
void prospect_free(struct prospect *prospect);

#endif
