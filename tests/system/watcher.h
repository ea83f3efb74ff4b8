/* A peer with one watch, and what its views add up to. It checks each view's form as it goes. */
#ifndef FOG_SYSTEM_WATCHER_H
#define FOG_SYSTEM_WATCHER_H

#include <poll.h>

#include "system/stage.h"

struct watcher {
    struct peer *peer;
    uint64_t instance;
    uint32_t floor;
    uint32_t cells_x;
    size_t run_count;
    uint32_t runs[4096];
    size_t pair_count;
    const char *pairs[256]; /* As in "1>2" for a character's sighting, and "g7>2" for a group's. */
};

static inline void watcher_note(struct watcher *watcher, const Fog__Sighting *sighting, int64_t id,
                                bool has_entered)
{
    const char *pair = test_format("%s%" PRId64 ">%" PRId64, sighting->group ? "g" : "",
                                   sighting->group + sighting->character, id);
    size_t at = 0;
    while (at < watcher->pair_count && strcmp(watcher->pairs[at], pair) != 0) {
        at++;
    }
    ck_assert_msg((at == watcher->pair_count) == has_entered, "%s is no change", pair);
    ck_assert_uint_lt(at, COUNT_OF(watcher->pairs));
    watcher->pairs[at] = has_entered ? pair : watcher->pairs[watcher->pair_count - 1];
    watcher->pair_count = has_entered ? watcher->pair_count + 1 : watcher->pair_count - 1;
}

static inline void watcher_note_cells(struct watcher *watcher, const Fog__Visible *visible)
{
    ck_assert_uint_le(visible->n_runs, COUNT_OF(watcher->runs));
    watcher->instance = visible->instance;
    watcher->floor = visible->floor;
    watcher->cells_x = visible->cells_x;
    watcher->run_count = visible->n_runs;
    for (size_t i = 0; i < visible->n_runs; i += 2) {
        const uint32_t first = watcher->runs[i] = visible->runs[i];
        const uint32_t count = watcher->runs[i + 1] = visible->runs[i + 1];
        ck_assert(count > 0 && first % visible->cells_x + count <= visible->cells_x &&
                  (i == 0 || first >= visible->runs[i - 2] + visible->runs[i - 1]));
    }
}

/* Up to the next whole state. */
static inline void watcher_read(struct watcher *watcher)
{
    const Fog__View *view;
    do {
        view = PEER_EXPECT(watcher->peer, VIEW)->view;
        ck_assert_msg(view->error == NULL, "%s", view->error->message);
        if (view->visible != NULL) {
            watcher_note_cells(watcher, view->visible);
        }
        for (size_t i = 0; i < view->n_sightings; i++) {
            const Fog__Sighting *sighting = view->sightings[i];
            for (size_t j = 0; j < sighting->n_entered; j++) {
                watcher_note(watcher, sighting, sighting->entered[j], true);
            }
            for (size_t j = 0; j < sighting->n_left; j++) {
                watcher_note(watcher, sighting, sighting->left[j], false);
            }
        }
    } while (view->more);
}

static inline struct watcher watcher_open(struct peer *peer, Fog__Watch watch)
{
    struct watcher watcher = {.peer = peer};
    watch.base.descriptor = &fog__watch__descriptor;
    watch.id = 1;
    peer_send(peer,
              (Fog__ClientMessage){.body_case = FOG__CLIENT_MESSAGE__BODY_WATCH, .watch = &watch});
    watcher_read(&watcher);
    return watcher;
}

/* On a connection of its own, as in WATCH(&daemon, "keep", .group = 7). */
#define WATCH(daemon, ...)                                                                         \
    watcher_open(peer_open(daemon, NULL, NULL), (Fog__Watch){.scene = __VA_ARGS__})

static inline bool sees(const struct watcher *watcher, uint32_t x, uint32_t z)
{
    bool has_it = false;
    for (size_t i = 0; i < watcher->run_count; i += 2) {
        has_it |= x + z * watcher->cells_x - watcher->runs[i] < watcher->runs[i + 1];
    }
    return has_it;
}

/* In order, with spaces between. */
static inline const char *sightings(struct watcher *watcher)
{
    const char *text = "";
    qsort(watcher->pairs, watcher->pair_count, sizeof *watcher->pairs, compare_texts);
    for (size_t i = 0; i < watcher->pair_count; i++) {
        text = test_format("%s%s%s", text, i ? " " : "", watcher->pairs[i]);
    }
    return text;
}

static inline bool watcher_has_news(const struct watcher *watcher)
{
    struct pollfd socket = {.fd = watcher->peer->socket, .events = POLLIN};
    return watcher->peer->input.size > 0 || poll(&socket, 1, 20 * 1000) == 1;
}

#define AWAIT_VIEW(watcher, condition)                                                             \
    while (!(condition)) {                                                                         \
        ck_assert_msg(watcher_has_news(watcher), "no view came with %s; the sightings are \"%s\"", \
                      #condition, sightings(watcher));                                             \
        watcher_read(watcher);                                                                     \
    }

#define AWAIT_SIGHTINGS(watcher, text) AWAIT_VIEW(watcher, strcmp(sightings(watcher), text) == 0)

#endif
