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
    size_t note_count;
    const char *notes[64][2]; /* A trigger or character, and the last word of it. */
    size_t layer_count;
    struct watched_layer {
        const char *name;
        uint8_t values[4096];
    } layers[4];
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

static inline size_t watcher_find_note(const struct watcher *watcher, const char *subject)
{
    size_t at = 0;
    while (at < watcher->note_count && strcmp(watcher->notes[at][0], subject) != 0) {
        at++;
    }
    return at;
}

static inline void watcher_keep_note(struct watcher *watcher, const char *subject, const char *word)
{
    const size_t at = watcher_find_note(watcher, subject);
    ck_assert_uint_lt(at, COUNT_OF(watcher->notes));
    watcher->note_count += at == watcher->note_count;
    watcher->notes[at][0] = test_format("%s", subject);
    watcher->notes[at][1] = word;
}

static inline void watcher_note_effects(struct watcher *watcher, const Fog__Effects *effects)
{
    size_t cells = 0;
    for (size_t i = 1; i < watcher->run_count; i += 2) {
        cells += watcher->runs[i];
    }
    watcher->layer_count = effects->n_layers;
    ck_assert_uint_le(effects->n_layers, COUNT_OF(watcher->layers));
    for (size_t i = 0; i < effects->n_layers; i++) {
        ck_assert_uint_eq(effects->layers[i]->values.len, cells);
        ck_assert_uint_le(cells, sizeof watcher->layers[i].values);
        watcher->layers[i].name = test_format("%s", effects->layers[i]->layer);
        memcpy(watcher->layers[i].values, effects->layers[i]->values.data, cells);
    }
}

static inline void watcher_note_weather(struct watcher *watcher, const Fog__View *view)
{
    if (view->effects != NULL) {
        watcher_note_effects(watcher, view->effects);
    }
    for (size_t i = 0; i < view->n_firings; i++) {
        const Fog__Firing *firing = view->firings[i];
        watcher_keep_note(
            watcher, firing->trigger,
            test_format("%" PRIu64 "%s", firing->count, firing->holds ? " holds" : ""));
    }
    for (size_t i = 0; i < view->n_exposures; i++) {
        const char *names = "";
        for (size_t j = 0; j < view->exposures[i]->n_layers; j++) {
            names = test_format("%s%s%s", names, j ? " " : "", view->exposures[i]->layers[j]);
        }
        watcher_keep_note(watcher, test_format("%" PRId64, view->exposures[i]->character), names);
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
        watcher_note_weather(watcher, view);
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

/* From 0 to 255, or -1 if the cell is not visible. */
static inline int value_at(const struct watcher *watcher, const char *layer, uint32_t x, uint32_t z)
{
    for (size_t i = 0, before = 0; i < watcher->run_count; before += watcher->runs[i + 1], i += 2) {
        const uint32_t along = x + z * watcher->cells_x - watcher->runs[i];
        for (size_t j = 0; along < watcher->runs[i + 1] && j < watcher->layer_count; j++) {
            if (strcmp(watcher->layers[j].name, layer) == 0) {
                return watcher->layers[j].values[before + along];
            }
        }
    }
    return sees(watcher, x, z) ? 0 : -1;
}

/* A trigger's state, as in "2 holds", or the effects that a character is in, as in "heat smoke". */
static inline const char *told(const struct watcher *watcher, const char *subject)
{
    const size_t at = watcher_find_note(watcher, subject);
    return at < watcher->note_count ? watcher->notes[at][1] : "";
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

#define AWAIT_TOLD(watcher, subject, text)                                                         \
    AWAIT_VIEW(watcher, strcmp(told(watcher, subject), text) == 0)

#endif
