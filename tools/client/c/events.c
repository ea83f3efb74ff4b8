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
    waiting->link = (struct link){0};
    waiting->bytes = bytes;
    waiting->event = event;
    waiting->award = award;
    waiting->position = position;
    list_append(&events->waiting, &waiting->link);
    events->waiting_bytes += bytes;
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

const struct fog_event *client_events_take(struct client_events *events)
{
    free(events->lent);
    events->lent = NULL;
    struct link *first = list_take(&events->waiting);
    if (first == NULL) {
        return NULL;
    }
    events->lent = CONTAINER_OF(first, struct waiting_event, link);
    events->waiting_bytes -= events->lent->bytes;
    return &events->lent->event;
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

static void drop(struct client_events *events, const struct fog_map *map, uint32_t call)
{
    LIST_EACH (at, &events->waiting) {
        struct waiting_event *waiting = CONTAINER_OF(at, struct waiting_event, link);
        if (waiting->event.map == map && waiting->event.call == call) {
            events->waiting_bytes -= waiting->bytes;
            link_remove(at);
            free(waiting);
        }
    }
}

void client_events_drop_answer(struct client_events *events, uint32_t call)
{
    drop(events, NULL, call);
}

void client_events_drop_map(struct client_events *events, const struct fog_map *map)
{
    drop(events, map, 0);
}
