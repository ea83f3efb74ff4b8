#include "client/c/sightings.h"

#include <stdlib.h>

struct observer {
    struct link link; /* Listed while `next` counts. */
    enum fog_whom whom;
    int64_t id;
    struct client_ids told;
    struct client_ids next;
};

/* Ids are positive, which leaves the negative keys for groups. */
static uint64_t key_of(enum fog_whom whom, int64_t id)
{
    return (uint64_t)(whom == FOG_GROUP ? -id : id);
}

void client_sightings_init(struct client_sightings *all)
{
    *all = (struct client_sightings){0};
    list_init(&all->staged);
}

void client_sightings_free(struct client_sightings *all)
{
    for (size_t i = 0; i < all->observers.capacity; i++) {
        if (all->observers.slots[i].key != 0) {
            struct observer *observer = all->observers.slots[i].value;
            free(observer->told.items);
            free(observer->next.items);
            free(observer);
        }
    }
    table_free(&all->observers);
}

struct client_ids client_sightings_find(const struct client_sightings *all, enum fog_whom whom,
                                        int64_t id)
{
    const struct observer *observer = id > 0 ? table_find(&all->observers, key_of(whom, id)) : NULL;
    return observer == NULL ? (struct client_ids){0} : observer->told;
}

static void stage(struct client_sightings *all, struct observer *observer, struct client_ids next)
{
    all->next_count -=
        link_is_listed(&observer->link) ? observer->next.count : observer->told.count;
    all->next_count += next.count;
    free(observer->next.items);
    observer->next = next;
    list_append(&all->staged, &observer->link);
}

void client_sightings_stage_nothing(struct client_sightings *all)
{
    for (size_t i = 0; i < all->observers.capacity; i++) {
        if (all->observers.slots[i].key != 0) {
            stage(all, all->observers.slots[i].value, (struct client_ids){0});
        }
    }
}

static bool is_rising(struct client_ids ids)
{
    for (size_t i = 0; i < ids.count; i++) {
        if (ids.items[i] <= (i == 0 ? 0 : ids.items[i - 1])) {
            return false;
        }
    }
    return true;
}

/* Writes those of `from` that `taken` lacks, unless `out` is NULL, and counts them. */
static size_t subtract(struct client_ids from, struct client_ids taken, int64_t *out)
{
    size_t count = 0;
    for (size_t i = 0, j = 0; i < from.count; i++) {
        while (j < taken.count && taken.items[j] < from.items[i]) {
            j++;
        }
        if (j == taken.count || taken.items[j] != from.items[i]) {
            if (out != NULL) {
                out[count] = from.items[i];
            }
            count++;
        }
    }
    return count;
}

static size_t unite(struct client_ids a, struct client_ids b, int64_t *out)
{
    size_t count = 0;
    for (size_t i = 0, j = 0; i < a.count || j < b.count; count++) {
        const bool is_from_a = j == b.count || (i < a.count && a.items[i] <= b.items[j]);
        out[count] = is_from_a ? a.items[i++] : b.items[j];
        j += j < b.count && b.items[j] == out[count];
    }
    return count;
}

static struct observer *find_or_add(struct client_sightings *all, enum fog_whom whom, int64_t id)
{
    struct observer *observer = table_find(&all->observers, key_of(whom, id));
    if (observer != NULL || (observer = malloc(sizeof *observer)) == NULL) {
        return observer;
    }
    *observer = (struct observer){.whom = whom, .id = id};
    if (table_put(&all->observers, key_of(whom, id), observer) != FOG_OK) {
        free(observer);
        return NULL;
    }
    return observer;
}

enum fog_status client_sightings_stage(struct client_sightings *all, const Fog__Sighting *sighting,
                                       struct fog_error *error)
{
    const struct client_ids entered = {sighting->entered, sighting->n_entered};
    const struct client_ids left = {sighting->left, sighting->n_left};
    const int64_t id = MAX_OF(sighting->character, sighting->group);
    if (id <= 0 || MIN_OF(sighting->character, sighting->group) != 0) {
        return error_fail(error, FOG_PROTOCOL, "the daemon sent a sighting without one observer");
    }
    if (!is_rising(entered) || !is_rising(left) || subtract(left, entered, NULL) != left.count) {
        return error_fail(error, FOG_PROTOCOL,
                          "the daemon sent a sighting whose ids do not rise from 1, or repeat");
    }
    struct observer *observer =
        find_or_add(all, sighting->group != 0 ? FOG_GROUP : FOG_CHARACTER, id);
    if (observer == NULL) {
        return error_no_memory(error);
    }
    const struct client_ids last =
        link_is_listed(&observer->link) ? observer->next : observer->told;
    struct client_ids next = {calloc(last.count + entered.count + 1, sizeof *next.items), 0};
    if (next.items == NULL) {
        return error_no_memory(error);
    }
    next.count = unite(last, entered, next.items);
    next.count = subtract(next, left, next.items);
    /* What has left gives its room back, so that the limit on pairs is one on memory. */
    int64_t *trimmed = realloc(next.items, (next.count + 1) * sizeof *next.items);
    next.items = trimmed == NULL ? next.items : trimmed;
    stage(all, observer, next);
    if (all->next_count > FOG_MAX_SIGHTINGS || all->observers.count > FOG_MAX_OBSERVERS) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "the view has more than %d sightings or %d observers; watch groups "
                          "rather than the whole instance",
                          FOG_MAX_SIGHTINGS, FOG_MAX_OBSERVERS);
    }
    return FOG_OK;
}

static bool tell(const struct observer *observer, struct fog_view *view,
                 struct client_events *events)
{
    int64_t *ids = malloc((observer->told.count + observer->next.count + 1) * sizeof *ids);
    if (ids == NULL) {
        return false;
    }
    const size_t left = subtract(observer->told, observer->next, ids);
    const size_t entered = subtract(observer->next, observer->told, ids + left);
    const struct fog_event event = {
        .view = view, .observer = observer->id, .observer_kind = observer->whom};
    const bool is_told = client_events_push_sightings(events, event, ids, left, entered);
    free(ids);
    return is_told;
}

bool client_sightings_commit(struct client_sightings *all, struct fog_view *view,
                             struct client_events *events)
{
    LIST_EACH (at, &all->staged) {
        struct observer *observer = CONTAINER_OF(at, struct observer, link);
        if (!tell(observer, view, events)) {
            return false;
        }
        link_remove(at);
        all->told_count = all->told_count - observer->told.count + observer->next.count;
        free(observer->told.items);
        observer->told = observer->next;
        observer->next = (struct client_ids){0};
        if (observer->told.count == 0) {
            table_remove(&all->observers, key_of(observer->whom, observer->id));
            free(observer->told.items);
            free(observer);
        }
    }
    return true;
}
