#include "client/c/subscriptions.h"

#include <stdlib.h>

#include "client/c/options.h"
#include "client/c/send.h"
#include "wire/message.h"

enum {
    FIRST_REST_MS = 500,
    LONGEST_REST_MS = 30000,
};

struct subscription {
    struct fog_map map;
    struct link link;
    /* 0 unless live. Each request takes a new one, so that late pieces of the last are ignored. */
    uint32_t id;
    bool is_once;
    bool was_complete; /* Since this request. */
    int64_t rest_ms;
    int64_t rests_until_ms;
};

static struct subscription *subscription_of(struct link *link)
{
    return CONTAINER_OF(link, struct subscription, link);
}

void client_subscriptions_init(struct client_subscriptions *all, const char *realm,
                               struct trusted_keys *trusted, struct client_events *events)
{
    *all = (struct client_subscriptions){.events = events, .trusted = trusted, .realm = realm};
    list_init(&all->unasked);
    list_init(&all->live);
    list_init(&all->resting);
    list_init(&all->finished);
}

void client_subscriptions_free(struct client_subscriptions *all)
{
    client_subscriptions_disconnect(all);
    list_splice(&all->unasked, &all->finished);
    LIST_EACH (at, &all->unasked) {
        mirror_free(&subscription_of(at)->map);
        free(subscription_of(at));
    }
}

enum fog_status client_subscriptions_add(struct client_subscriptions *all,
                                         const struct fog_map_options *options,
                                         struct fog_map **map, struct fog_error *error)
{
    struct fog_map_options known;
    enum fog_status status = client_options_read(&known, sizeof known, options, error);
    if (status != FOG_OK) {
        return status;
    }
    if ((known.character <= 0 && known.group <= 0) || known.scene == NULL ||
        known.scene[0] == '\0') {
        return error_fail(error, FOG_INVALID,
                          "a subscription needs a scene and a positive character or group id");
    }
    if (known.key_count > 0 || known.realm != NULL) {
        return error_fail(error, FOG_INVALID,
                          "a subscription has its client's keys and realm; set them there");
    }
    struct subscription *subscription = calloc(1, sizeof *subscription);
    if (subscription == NULL) {
        return error_no_memory(error);
    }
    status = mirror_init(&subscription->map, &known, all->trusted, error);
    if (status != FOG_OK) {
        free(subscription);
        return status;
    }
    subscription->map.has_client = true;
    subscription->is_once = (known.flags & FOG_ONCE) != 0;
    list_append(&all->unasked, &subscription->link);
    *map = &subscription->map;
    return FOG_OK;
}

/* Stops listening to its request, and moves it to another list. */
static void retire(struct client_subscriptions *all, struct subscription *subscription,
                   struct link *list)
{
    if (subscription->id != 0) {
        table_remove(&all->live_by_id, subscription->id);
        subscription->id = 0;
    }
    list_append(list, &subscription->link);
}

static void cancel(struct client_subscriptions *all, struct subscription *subscription,
                   struct link *list)
{
    if (subscription->id != 0) {
        Fog__Unsubscribe unsubscribe = FOG__UNSUBSCRIBE__INIT;
        unsubscribe.id = subscription->id;
        CLIENT_SEND(&all->cancellations, UNSUBSCRIBE, unsubscribe, &unsubscribe);
    }
    retire(all, subscription, list);
}

void client_subscriptions_remove(struct client_subscriptions *all, struct fog_map *map)
{
    struct subscription *subscription = CONTAINER_OF(map, struct subscription, map);
    client_events_drop_map(all->events, map);
    cancel(all, subscription, &all->finished);
    link_remove(&subscription->link);
    mirror_free(map);
    free(subscription);
}

int64_t client_subscriptions_tick(struct client_subscriptions *all, int64_t now_ms)
{
    int64_t next_ms = INT64_MAX;
    LIST_EACH (at, &all->resting) {
        const int64_t until_ms = subscription_of(at)->rests_until_ms;
        if (until_ms <= now_ms) {
            list_append(&all->unasked, at);
        } else {
            next_ms = MIN_OF(next_ms, until_ms);
        }
    }
    return next_ms;
}

void client_subscriptions_write(struct client_subscriptions *all, struct client_pace *pace,
                                struct buffer *out)
{
    buffer_append(out, all->cancellations.data, all->cancellations.size);
    out->failed |= all->cancellations.failed;
    buffer_free(&all->cancellations);

    while (!list_is_empty(&all->unasked) && client_pace_allowance(pace) > 0) {
        struct subscription *subscription = subscription_of(all->unasked.next);
        do {
            all->last_id++;
        } while (all->last_id == 0 || table_find(&all->live_by_id, all->last_id) != NULL);
        if (table_put(&all->live_by_id, all->last_id, subscription) != FOG_OK) {
            out->failed = true;
            return;
        }
        subscription->id = all->last_id;
        subscription->was_complete = false;
        text_copy(subscription->map.realm, NAME_SIZE, all->realm);
        list_append(&all->live, &subscription->link);

        Fog__Subscribe subscribe = FOG__SUBSCRIBE__INIT;
        subscribe.id = subscription->id;
        subscribe.character = subscription->map.character;
        subscribe.group = subscription->map.group;
        subscribe.instance = subscription->map.instance;
        subscribe.scene = subscription->map.scene;
        subscribe.floor = subscription->map.floor;
        subscribe.once = subscription->is_once;
        CLIENT_SEND(out, SUBSCRIBE, subscribe, &subscribe);
        client_pace_spend(pace, PACE_REQUEST_UNITS);
    }
}

static void rest(struct client_subscriptions *all, struct subscription *subscription,
                 int64_t now_ms)
{
    subscription->rest_ms =
        MIN_OF(MAX_OF(2 * subscription->rest_ms, FIRST_REST_MS), LONGEST_REST_MS);
    subscription->rests_until_ms = now_ms + subscription->rest_ms;
    cancel(all, subscription, &all->resting);
}

/* These two return false if out of memory. */
static bool apply(struct client_subscriptions *all, struct subscription *subscription,
                  struct bytes encoded, int64_t now_ms)
{
    struct fog_event event = {.type = FOG_EVENT_MAP_REFUSED, .map = &subscription->map};
    struct fog_error error;
    const enum fog_status status = mirror_apply(event.map, encoded, &event, &error);
    if (status == FOG_GAP && subscription->was_complete) {
        cancel(all, subscription, &all->unasked);
        return true;
    }
    if (status != FOG_OK) {
        rest(all, subscription, now_ms);
        return client_events_push(all->events, event, &error);
    }
    /* Only then, so that a group's map that is always refused is asked for ever less often. */
    const bool is_complete = subscription->map.info.is_complete;
    if (is_complete) {
        subscription->was_complete = true;
        subscription->rest_ms = 0;
    }
    event.type = FOG_EVENT_SNAPSHOT;
    event.data = encoded.data;
    event.size = encoded.size;
    const bool is_told = client_events_push(all->events, event, NULL);
    if (is_told && is_complete && subscription->is_once) {
        retire(all, subscription, &all->finished);
    }
    return is_told;
}

static bool end(struct client_subscriptions *all, struct subscription *subscription,
                const Fog__Error *cause, int64_t now_ms)
{
    struct fog_error error;
    if (message_to_error(cause, &error) == FOG_UNAVAILABLE) {
        retire(all, subscription, &all->resting);
        rest(all, subscription, now_ms);
        return true;
    }
    retire(all, subscription, &all->finished);
    const struct fog_event event = {.type = FOG_EVENT_MAP_ENDED, .map = &subscription->map};
    return client_events_push(all->events, event, &error);
}

enum fog_status client_subscriptions_receive(struct client_subscriptions *all,
                                             const Fog__SnapshotPiece *piece, int64_t now_ms,
                                             struct fog_error *error)
{
    struct subscription *subscription = table_find(&all->live_by_id, piece->subscription);
    if (piece->error != NULL) {
        const bool is_told = subscription == NULL || end(all, subscription, piece->error, now_ms);
        return is_told ? FOG_OK : error_no_memory(error);
    }
    if (piece->subscription != all->joining_id || subscription == NULL) {
        buffer_free(&all->joining);
        all->joining_id = piece->subscription;
    }
    if (subscription == NULL) {
        return FOG_OK;
    }
    if (all->joining.size + piece->data.len > LIMIT_SNAPSHOT_BYTES) {
        return error_fail(error, FOG_PROTOCOL, "the daemon sent a snapshot of more than %d bytes",
                          LIMIT_SNAPSHOT_BYTES);
    }
    buffer_append(&all->joining, piece->data.data, piece->data.len);
    bool had_memory = !all->joining.failed;
    if (had_memory && piece->last) {
        had_memory = apply(all, subscription, buffer_bytes(&all->joining), now_ms);
        buffer_free(&all->joining);
    }
    return had_memory ? FOG_OK : error_no_memory(error);
}

void client_subscriptions_disconnect(struct client_subscriptions *all)
{
    LIST_EACH (at, &all->live) {
        retire(all, subscription_of(at), &all->unasked);
    }
    list_splice(&all->unasked, &all->resting);
    table_free(&all->live_by_id);
    all->live_by_id = (struct table){0};
    buffer_free(&all->cancellations);
    buffer_free(&all->joining);
}
