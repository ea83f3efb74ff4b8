/*
 * Reads every character's stored map of one floor into a heat map.
 *
 * It goes a slice at a time, each in a transaction of its own that lasts a few milliseconds. So it
 * sees each map as that was when it came to it, rather than all of them at one moment.
 */
#ifndef FOG_STORE_CENSUS_H
#define FOG_STORE_CENSUS_H

#include "grid/heat.h"
#include "store/database.h"

/* The caller sets the first group of fields, and zeroes the rest. */
struct census {
    uint32_t scene;
    uint32_t floor;
    struct geometry geometry;
    bool has_runs; /* Maps last as long as their instance. Each character's latest one counts. */

    struct heat *heat; /* The caller destroys it, however the census ends. */
    uint64_t characters;
    uint64_t damaged_blocks;
    bool is_done;

    int64_t last_map; /* The last that there was at the start. */
    int64_t read_through_map;
    uint32_t next_block; /* Of the map after that. */
};

FOG_MUST_USE enum fog_status census_advance(struct census *census, struct database *database,
                                            struct fog_error *error);

/* From 0 to 1. */
double census_progress(const struct census *census);

#endif
