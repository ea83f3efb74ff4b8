/*
 * Counts heat maps in the background, one at a time, and keeps the last few. On the loop's thread.
 *
 * A count first waits until the database has all that was walked, and every reset of the scene. It
 * then runs on the reader's thread in slices, between which that thread's other jobs have a turn.
 */
#ifndef FOG_ADMIN_HEATMAPS_H
#define FOG_ADMIN_HEATMAPS_H

#include "store/census.h"
#include "world/world.h"

enum {
    LIMIT_HEATMAPS = 4,
    HEATMAP_EXPIRY_MS = 10 * 60 * 1000, /* Since it was last asked for. */
};

struct admin;

/* A count that has ended. Its census and error no longer change. */
struct heatmap {
    struct census census;
    struct fog_error error;
    int64_t time_ms;  /* On the wall clock. It has all that was walked before. */
    int64_t ended_ms; /* On the steady clock, as is the next. */
    int64_t used_ms;
    bool is_announced; /* A call has said that it is ready. */
    size_t holders;
};

/* Empty when zeroed. */
struct heatmaps {
    struct heatmap *kept[LIMIT_HEATMAPS];
    struct heat_count *count; /* Or NULL. */
};

/* NULL if none is kept. Borrowed until the handler returns, unless it adds itself as a holder. */
struct heatmap *heatmaps_find(struct admin *admin, const struct scene *scene, uint32_t floor);
void heatmap_release(struct heatmap *heatmap);
void heatmaps_forget(struct heatmaps *heatmaps, struct heatmap *heatmap);

/* Does nothing while any count is under way. */
FOG_MUST_USE enum fog_status heatmaps_start(struct admin *admin, const struct scene *scene,
                                            uint32_t floor, struct fog_error *error);

/* From 0 to 1, or negative if that floor is not being counted. */
double heatmaps_progress(const struct heatmaps *heatmaps, const struct scene *scene,
                         uint32_t floor);

/* Calls off the count, if there is one. */
void heatmaps_cancel(struct heatmaps *heatmaps);

/* Forgets those that were last asked for before then. */
void heatmaps_expire(struct heatmaps *heatmaps, int64_t before_ms);

#endif
