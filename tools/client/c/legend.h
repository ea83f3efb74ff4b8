/* The landmarks that a mirror shows: those that any of its layers knows, in order of arrival. */
#ifndef FOG_CLIENT_LEGEND_H
#define FOG_CLIENT_LEGEND_H

#include "base/table.h"
#include "client/c/fog.h"
#include "client/c/layers.h"

struct legend_entry {
    struct fog_landmark shown; /* Its text is in `sent`. */
    struct snapshot_landmark sent;
    uint32_t layers; /* A bit for each that knows it. */
};

/* Empty when zeroed. */
struct client_legend {
    ARRAY(struct legend_entry *) entries;
    struct table by_id;
    uint64_t changes;
};

/* A whole snapshot replaces what the layer knows, and an update adds. False if out of memory. */
bool client_legend_apply(struct client_legend *legend, size_t layer,
                         const struct snapshot *snapshot);

void client_legend_drop(struct client_legend *legend, size_t layer);
void client_legend_free(struct client_legend *legend);

#endif
