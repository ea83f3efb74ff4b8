#include "protocol/view_writer.h"

#include <string.h>

#include "protocol/session.h"

enum {
    MOST_RUNS = 32768
};

_Static_assert(sizeof(struct cell_run) == 2 * sizeof(uint32_t), "runs are sent as they lie");

void view_begin(struct view_writer *writer, struct session *session, uint32_t watch, bool is_first)
{
    writer->session = session;
    writer->id_count = 0;
    fog__view__init(&writer->view);
    writer->view.watch = watch;
    writer->view.is_first = is_first;
    writer->view.sightings = writer->pointers;
}

bool view_has_news(const struct view_writer *writer)
{
    return writer->view.is_first || writer->view.visible != NULL || writer->view.n_sightings > 0;
}

void view_send(struct view_writer *writer, bool has_more)
{
    writer->view.more = has_more;
    SESSION_SEND(writer->session, view, VIEW, &writer->view);
    writer->session->hub->counts->views++;
    view_begin(writer, writer->session, writer->view.watch, false);
}

void view_add_cells(struct view_writer *writer, uint64_t instance, uint32_t floor, uint32_t cells_x,
                    const struct cell_runs *runs)
{
    Fog__Visible *visible = &writer->visible;
    fog__visible__init(visible);
    visible->instance = instance;
    visible->floor = floor;
    visible->cells_x = cells_x;
    writer->view.visible = visible;
    for (size_t first = 0; first < runs->count; first += MOST_RUNS) {
        if (first > 0) {
            view_send(writer, true);
        }
        visible->runs = (uint32_t *)(runs->items + first);
        visible->n_runs = 2 * MIN_OF(runs->count - first, MOST_RUNS);
        writer->view.visible = visible;
    }
}

/* Copies as many of the ids from `*taken` on as there is room for. */
static int64_t *take_ids(struct view_writer *writer, const struct roster *ids, size_t *taken,
                         size_t *count)
{
    int64_t *copy = writer->ids + writer->id_count;
    if ((*count = MIN_OF(ids->count - *taken, VIEW_MOST_IDS - writer->id_count)) > 0) {
        memcpy(copy, ids->items + *taken, *count * sizeof *copy);
    }
    writer->id_count += *count;
    *taken += *count;
    return copy;
}

void view_add_sighting(struct view_writer *writer, int64_t observer,
                       const struct roster_change *change)
{
    writer->session->hub->counts->sightings += change->entered.count + change->left.count;
    for (size_t entered = 0, left = 0;
         entered < change->entered.count || left < change->left.count;) {
        if (writer->id_count == VIEW_MOST_IDS || writer->view.n_sightings == VIEW_MOST_SIGHTINGS) {
            view_send(writer, true);
        }
        Fog__Sighting *sighting = &writer->sightings[writer->view.n_sightings];
        writer->pointers[writer->view.n_sightings++] = sighting;
        fog__sighting__init(sighting);
        sighting->character = MAX_OF(observer, 0);
        sighting->group = MAX_OF(group_owner(observer), 0);
        sighting->entered = take_ids(writer, &change->entered, &entered, &sighting->n_entered);
        sighting->left = take_ids(writer, &change->left, &left, &sighting->n_left);
    }
}
