/* Puts one watch's news into as many View messages as it takes. */
#ifndef FOG_PROTOCOL_VIEW_WRITER_H
#define FOG_PROTOCOL_VIEW_WRITER_H

#include <fog.pb-c.h>

#include "grid/cell_set.h"
#include "live/roster.h"

enum {
    VIEW_MOST_SIGHTINGS = 512,
    VIEW_MOST_IDS = 8192,
};

struct session;

/* Large, and used for one watch at a time, so the hub keeps one. */
struct view_writer {
    struct session *session;
    Fog__View view;
    Fog__Visible visible;
    size_t id_count;
    int64_t ids[VIEW_MOST_IDS];
    Fog__Sighting sightings[VIEW_MOST_SIGHTINGS];
    Fog__Sighting *pointers[VIEW_MOST_SIGHTINGS];
};

void view_begin(struct view_writer *writer, struct session *session, uint32_t watch, bool is_first);

/* The runs are borrowed until the end. */
void view_add_cells(struct view_writer *writer, uint64_t instance, uint32_t floor, uint32_t cells_x,
                    const struct cell_runs *runs);

void view_add_sighting(struct view_writer *writer, int64_t observer,
                       const struct roster_change *change);

/* Whether a View has been added to and not yet sent. */
bool view_has_news(const struct view_writer *writer);

void view_send(struct view_writer *writer, bool has_more);

#endif
