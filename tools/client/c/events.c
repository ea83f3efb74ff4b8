#include "client/c/events.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

enum {
    FULL_BYTES = 1 << 20,
    NOTICE_BYTES = FULL_BYTES / 8,
};

struct waiting_event {
    struct link link;
    size_t bytes;
    struct fog_event event;
    struct fog_award award;
    struct fog_position position;
    /* One observer's sightings wait as a list of ids in `storage`, and are lent one by one. */
    size_t id_count;
    size_t left_count;
    size_t ids_taken;
    char storage[];
};

void client_events_init(struct client_events *events)
{
    *events = (struct client_events){0};
    list_init(&events->waiting);
}

void client_events_free(struct client_events *events)
{
    while (client_events_take(events) != NULL) {
    }
}

static void keep(struct client_events *events, struct waiting_event *waiting)
{
    list_append(&events->waiting, &waiting->link);
    events->waiting_bytes += waiting->bytes;
}

/* Copies the texts end to end, points each at its copy, and returns where they end. */
static char *keep_texts(char *storage, const char **const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const size_t size = strlen(*texts[i]) + 1;
        *texts[i] = memcpy(storage, *texts[i], size);
        storage += size;
    }
    return storage;
}

bool client_events_push(struct client_events *events, struct fog_event event,
                        const struct fog_error *error)
{
    event.status = error == NULL ? FOG_OK : error->status;
    event.message = error == NULL ? "" : error->message;
    event.text = event.text == NULL ? "" : event.text;
    struct fog_award award = event.award == NULL ? (struct fog_award){0} : *event.award;
    struct fog_position position =
        event.position == NULL ? (struct fog_position){.scene = ""} : *event.position;
    const char **const texts[] = {&event.message, &event.text, &position.scene, &award.id,
                                  &award.cursor,  &award.kind, &award.scene,    &award.subject};
    const size_t text_count = event.award == NULL ? 3 : COUNT_OF(texts);

    size_t bytes = sizeof(struct waiting_event) + event.size;
    for (size_t i = 0; i < text_count; i++) {
        bytes += strlen(*texts[i]) + 1;
    }
    struct waiting_event *waiting = malloc(bytes);
    if (waiting == NULL) {
        return false;
    }
    char *rest = keep_texts(waiting->storage, texts, text_count);
    event.data = event.size == 0 ? NULL : memcpy(rest, event.data, event.size);
    event.award = event.award == NULL ? NULL : &waiting->award;
    event.position = event.position == NULL ? NULL : &waiting->position;
    *waiting = (struct waiting_event){
        .bytes = bytes, .event = event, .award = award, .position = position};
    keep(events, waiting);
    return true;
}

bool client_events_push_sightings(struct client_events *events, struct fog_event event,
                                  const int64_t *ids, size_t left, size_t entered)
{
    const size_t count = left + entered;
    if (count == 0) {
        return true;
    }
    const size_t bytes = sizeof(struct waiting_event) + count * sizeof *ids;
    struct waiting_event *waiting = malloc(bytes);
    if (waiting == NULL) {
        return false;
    }
    event.message = event.text = "";
    *waiting = (struct waiting_event){
        .bytes = bytes, .event = event, .id_count = count, .left_count = left};
    memcpy(waiting->storage, ids, count * sizeof *ids);
    keep(events, waiting);
    return true;
}

void client_events_notify(struct client_events *events, struct fog_event event,
                          const struct fog_error *error)
{
    if (events->waiting_bytes < NOTICE_BYTES) {
        client_events_push(events, event, error);
    }
}

bool client_events_are_full(const struct client_events *events)
{
    return events->waiting_bytes >= FULL_BYTES;
}

static const struct fog_event *lend(struct waiting_event *waiting)
{
    struct fog_event *event = &waiting->event;
    if (waiting->ids_taken < waiting->id_count) {
        const size_t at = waiting->ids_taken++;
        event->type = at < waiting->left_count ? FOG_EVENT_LEFT : FOG_EVENT_ENTERED;
        memcpy(&event->character, waiting->storage + at * sizeof(int64_t), sizeof(int64_t));
    }
    return event;
}

const struct fog_event *client_events_take(struct client_events *events)
{
    if (events->lent != NULL && events->lent->ids_taken < events->lent->id_count) {
        return lend(events->lent);
    }
    free(events->lent);
    events->lent = NULL;
    struct link *first = list_take(&events->waiting);
    if (first == NULL) {
        return NULL;
    }
    events->lent = CONTAINER_OF(first, struct waiting_event, link);
    events->waiting_bytes -= events->lent->bytes;
    return lend(events->lent);
}

const struct fog_event *client_events_find_answer(struct client_events *events, uint32_t call)
{
    LIST_EACH (at, &events->waiting) {
        const struct fog_event *event = &CONTAINER_OF(at, struct waiting_event, link)->event;
        if (event->type == FOG_EVENT_ANSWER && event->call == call) {
            return event;
        }
    }
    return NULL;
}

static void drop(struct client_events *events, const struct fog_map *map,
                 const struct fog_view *view, uint32_t call)
{
    LIST_EACH (at, &events->waiting) {
        struct waiting_event *waiting = CONTAINER_OF(at, struct waiting_event, link);
        if (waiting->event.map == map && waiting->event.view == view &&
            waiting->event.call == call) {
            events->waiting_bytes -= waiting->bytes;
            link_remove(at);
            free(waiting);
        }
    }
}

void client_events_drop_answer(struct client_events *events, uint32_t call)
{
    drop(events, NULL, NULL, call);
}

void client_events_drop_map(struct client_events *events, const struct fog_map *map)
{
    drop(events, map, NULL, 0);
}

void client_events_drop_view(struct client_events *events, const struct fog_view *view)
{
    drop(events, NULL, view, 0);
    if (events->lent != NULL && events->lent->event.view == view) {
        events->lent->id_count = 0;
    }
}
