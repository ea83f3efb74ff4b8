/* A client with one view, of character 7, and the daemon's part in it. */
#ifndef FOG_UNIT_CLIENT_WATCHER_H
#define FOG_UNIT_CLIENT_WATCHER_H

#include "unit/client/snapshots.h"

#define RUNS(...) .runs = (uint32_t[]){__VA_ARGS__}, .n_runs = COUNT_OF(((uint32_t[]){__VA_ARGS__}))
#define IDS(list, ...)                                                                             \
    .list = (int64_t[]){__VA_ARGS__}, .n_##list = COUNT_OF(((int64_t[]){__VA_ARGS__}))
#define CELLS(...) .visible = MESSAGE(Visible, visible, __VA_ARGS__)
#define SIGHTING(...)                                                                              \
    .n_sightings = 1, .sightings = (Fog__Sighting *[])                                             \
    {                                                                                              \
        MESSAGE(Sighting, sighting, __VA_ARGS__)                                                   \
    }
#define TELL(watcher, ...)                                                                         \
    SAY(&(watcher)->script, VIEW, view, MESSAGE(View, view, .watch = (watcher)->id, __VA_ARGS__))

enum {
    SIDE = 40, /* As in snapshots.h. */
};

struct watcher {
    struct script script;
    struct fog_view *view;
    const struct fog_view_info *info;
    uint32_t id;
};

static inline void reconnect(struct watcher *watcher)
{
    script_connect(&watcher->script, 0);
    watcher->id = EXPECT(&watcher->script, WATCH, watch)->id;
}

static inline struct watcher watch_with(uint32_t flags)
{
    struct fog_error error;
    struct watcher watcher = {.script = script_start((struct fog_options){0})};
    const struct fog_view_options options = {sizeof options, "demo", .character = 7,
                                             .flags = flags};
    ASSERT_OK(fog_watch(watcher.script.client, &options, &watcher.view, &error));
    watcher.info = fog_view_get_info(watcher.view);
    reconnect(&watcher);
    return watcher;
}

/* The waiting events of views, such as "cells 7-3 g2+4 7+smoke alarm*2 alarm. ". */
static inline const char *news(struct watcher *watcher)
{
    const char *text = "";
    for (const struct fog_event *event; (event = fog_next_event(watcher->script.client)) != NULL;) {
        if (event->type == FOG_EVENT_VISIBLE) {
            text = test_format("%scells ", text);
        } else if (event->type == FOG_EVENT_VIEW_ENDED) {
            text = test_format("%s%s ", text, fog_status_name(event->status));
        } else if (event->type == FOG_EVENT_EFFECTS) {
            text = test_format("%svalues ", text);
        } else if (event->type == FOG_EVENT_TRIGGER_FIRED) {
            text = test_format("%s%s*%d ", text, event->text, (int)event->count);
        } else if (event->type > FOG_EVENT_TRIGGER_FIRED) {
            text = test_format("%s%s%c ", text, event->text,
                               event->type == FOG_EVENT_TRIGGER_HOLDS ? '=' : '.');
        } else if (event->type > FOG_EVENT_EFFECTS) {
            text = test_format("%s%d%c%s ", text, (int)event->character,
                               event->type == FOG_EVENT_EFFECT_LEFT ? '-' : '+', event->text);
        } else if (event->view != NULL) {
            text = test_format("%s%s%d%c%d ", text, event->observer_kind == FOG_GROUP ? "g" : "",
                               (int)event->observer, event->type == FOG_EVENT_LEFT ? '-' : '+',
                               (int)event->character);
        }
    }
    return text;
}

#define ASSERT_NEWS(watcher, text) ck_assert_str_eq(news(watcher), text)

#endif
