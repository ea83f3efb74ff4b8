/* Puts one watch's news into as many View messages as it takes. */
#ifndef FOG_PROTOCOL_VIEW_WRITER_H
#define FOG_PROTOCOL_VIEW_WRITER_H

#include <fog.pb-c.h>

#include "base/buffer.h"
#include "grid/cell_set.h"
#include "live/roster.h"
#include "weather/features.h"

enum {
    VIEW_MOST_SIGHTINGS = 512,
    VIEW_MOST_IDS = 8192,
    VIEW_MOST_NOTES = 128, /* Exposures, and again firings. */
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

    Fog__Effects effects;
    Fog__LayerValues layers[LIMIT_LAYERS];
    Fog__LayerValues *layer_pointers[LIMIT_LAYERS];
    Fog__Exposure exposures[VIEW_MOST_NOTES];
    Fog__Exposure *exposure_pointers[VIEW_MOST_NOTES];
    char *exposure_names[VIEW_MOST_NOTES][LIMIT_LAYERS];
    Fog__Firing firings[VIEW_MOST_NOTES];
    Fog__Firing *firing_pointers[VIEW_MOST_NOTES];
    char firing_ids[VIEW_MOST_NOTES][FIXTURE_ID_SIZE];
};

void view_begin(struct view_writer *writer, struct session *session, uint32_t watch, bool is_first);

/* The runs are borrowed until the end. */
void view_add_cells(struct view_writer *writer, uint64_t instance, uint32_t floor, uint32_t cells_x,
                    const struct cell_runs *runs);

void view_add_sighting(struct view_writer *writer, int64_t observer,
                       const struct roster_change *change);

/* All of it is borrowed until the end. */
struct view_effects {
    uint64_t step;
    uint32_t step_ms;
    size_t layer_count;
    const char *names[LIMIT_LAYERS];
    struct bytes values; /* Each layer's in turn. */
};

void view_add_effects(struct view_writer *writer, const struct view_effects *effects);

/* With a bit for each of the layers that it is in. The names are borrowed until the end. */
void view_add_exposure(struct view_writer *writer, int64_t character, uint8_t exposure,
                       const struct layer_names *names);

void view_add_firing(struct view_writer *writer, const char *trigger, uint64_t count, bool holds);

/* Whether a View has been added to and not yet sent. */
bool view_has_news(const struct view_writer *writer);

void view_send(struct view_writer *writer, bool has_more);

#endif
