#include "protocol/subscriptions.h"

#include <inttypes.h>
#include <stdlib.h>

#include "protocol/greeting.h"
#include "protocol/publication.h"
#include "protocol/session.h"

enum {
    MOST_FOR_A_PLAYER = 32,
    MOST_FOR_OTHERS = 65536,
    /* A peer starts no more publications while it has this much under way. */
    PEER_PUBLISHING_BYTES = 1 << 20,
    /* And nobody starts on a large map while all peers together have this much. */
    HUB_PUBLISHING_BYTES = 256 << 20,
    LARGE_MAP_BYTES = 256 << 10,
    RESERVED_BUDGET = 256 << 10,
    LOOKING_COST = 1024,
};

void subscriptions_init(struct session *session)
{
    list_init(&session->subscriptions.due);
    list_init(&session->subscriptions.signed_ones);
}

/* One that has a publication under way is looked at again when that has been sent. */
static void mark_due(struct subscription *subscription)
{
    if (subscription->publication == NULL && !link_is_listed(&subscription->due)) {
        list_append(&subscription->session->subscriptions.due, &subscription->due);
        session_wake(subscription->session);
    }
}

static void notice_change(struct watcher *watcher)
{
    mark_due(CONTAINER_OF(watcher, struct subscription, watcher));
}

static void notice_load(struct waiter *waiter)
{
    mark_due(CONTAINER_OF(waiter, struct subscription, loaded));
}

static void destroy(struct subscription *subscription)
{
    struct publication *publication = subscription->publication;
    if (publication != NULL && publication->is_partly_sent) {
        publication->subscription = NULL; /* Its other pieces must follow. */
    } else if (publication != NULL) {
        publication_discard(publication);
    }
    link_remove(&subscription->watcher.link);
    link_remove(&subscription->loaded.link);
    link_remove(&subscription->due);
    free(subscription);
}

void subscriptions_remove(struct session *session, uint32_t id)
{
    struct subscription *subscription = table_find(&session->subscriptions.by_id, id);
    if (subscription != NULL) {
        table_remove(&session->subscriptions.by_id, id);
        destroy(subscription);
    }
}

static void end_with_error(struct session *session, uint32_t id, const struct fog_error *error)
{
    Fog__Error cause = message_from_error(error);
    Fog__SnapshotPiece piece = FOG__SNAPSHOT_PIECE__INIT;
    piece.subscription = id;
    piece.error = &cause;
    SESSION_SEND(session, snapshot, SNAPSHOT, &piece);
    subscriptions_remove(session, id);
}

static enum fog_status check_request(const struct session *session, const Fog__Subscribe *request,
                                     struct fog_error *error)
{
    const struct claims *claims = &session->claims;
    const struct engine *engine = session->hub->engine;
    const size_t most = claims->role == ROLE_PLAYER ? MOST_FOR_A_PLAYER : MOST_FOR_OTHERS;
    if (claims->role == ROLE_PLAYER && request->character != claims->character) {
        return error_fail(error, FOG_FORBIDDEN, "the token is for character %" PRId64 " alone",
                          claims->character);
    }
    if (request->id == 0 || request->character <= 0) {
        return error_fail(error, FOG_INVALID, "a subscription's id and character must be positive");
    }
    if (session->subscriptions.by_id.count >= most) {
        return error_fail(error, FOG_OVER_LIMIT, "the limit is %zu subscriptions a peer", most);
    }
    if (engine->watched_bytes > (size_t)engine->limits.cache_bytes) {
        return error_fail(error, FOG_OVER_LIMIT, "watched maps fill the daemon's cache_size");
    }
    return greeting_check_role(claims, ~ROLE_BIT(ROLE_LEDGER), "watch maps", error);
}

static enum fog_status add(struct session *session, const Fog__Subscribe *request,
                           struct fog_error *error)
{
    const struct scene *scene;
    if (check_request(session, request, error) != FOG_OK ||
        (scene = greeting_find_scene(&session->claims, &session->hub->engine->world.scenes,
                                     request->scene, error)) == NULL ||
        scene_check_floor(scene, request->floor, error) != FOG_OK) {
        return error->status;
    }
    struct subscription *subscription = malloc(sizeof *subscription);
    if (subscription == NULL ||
        table_put(&session->subscriptions.by_id, request->id, subscription) != FOG_OK) {
        free(subscription);
        return error_no_memory(error);
    }
    *subscription = (struct subscription){
        .session = session,
        .id = request->id,
        .character = request->character,
        .scene = scene,
        .floor = request->floor,
        .once = request->once,
        .watcher.notice = notice_change,
        .loaded.wake = notice_load,
    };
    mark_due(subscription);
    return FOG_OK;
}

void subscriptions_add(struct session *session, const Fog__Subscribe *request)
{
    struct fog_error error;
    subscriptions_remove(session, request->id);
    if (add(session, request, &error) != FOG_OK) {
        end_with_error(session, request->id, &error);
    }
}

static void send_signed(struct session *session)
{
    struct link *queue = &session->subscriptions.signed_ones;
    while (!list_is_empty(queue) && session_can_push(session)) {
        struct publication *publication = CONTAINER_OF(queue->next, struct publication, link);
        struct subscription *subscription = publication->subscription;
        if (publication->error.status != FOG_OK) {
            end_with_error(session, publication->subscription_id, &publication->error);
        } else if (publication_send_piece(publication)) {
            publication_discard(publication);
            if (subscription != NULL && subscription->once) {
                subscriptions_remove(session, subscription->id);
            } else if (subscription != NULL) {
                mark_due(subscription);
            }
        }
    }
}

/* False if it must wait for other peers' large snapshots to be sent. */
static bool publish(struct subscription *subscription, int64_t *budget)
{
    struct session *session = subscription->session;
    struct character *character =
        cache_get(session->hub->engine, subscription->character, subscription->scene,
                  subscription->floor, &subscription->loaded);
    if (character == NULL) {
        return true;
    }
    list_append(&character->upkeep.watchers, &subscription->watcher.link);
    if (subscription->version.epoch == 0 && character->upkeep.counted_bytes > LARGE_MAP_BYTES &&
        session->hub->publishing_bytes > HUB_PUBLISHING_BYTES) {
        return false;
    }
    struct fog_error error;
    if (cache_check_readable(character, &error) != FOG_OK ||
        publication_start(subscription, character, budget, &error) != FOG_OK) {
        end_with_error(session, subscription->id, &error);
    }
    return true;
}

void subscriptions_push(struct session *session, int64_t *budget)
{
    struct subscriptions *subscriptions = &session->subscriptions;
    send_signed(session);

    /* Samples may have used the turn up, and updates must not starve behind them. */
    int64_t left = MAX_OF(*budget, 0) + RESERVED_BUDGET;
    const int64_t allowed = left;
    struct link put_off;
    list_init(&put_off);
    for (struct link *link; left > 0 && session_can_push(session) &&
                            subscriptions->publishing_bytes < PEER_PUBLISHING_BYTES &&
                            (link = list_take(&subscriptions->due)) != NULL;) {
        left -= LOOKING_COST;
        if (!publish(CONTAINER_OF(link, struct subscription, due), &left)) {
            list_append(&put_off, link);
        }
    }
    list_splice(&subscriptions->due, &put_off);
    *budget -= allowed - left;
}

void subscriptions_refresh(struct session *session)
{
    const struct table *by_id = &session->subscriptions.by_id;
    for (size_t i = 0; i < by_id->capacity; i++) {
        if (by_id->slots[i].value != NULL) {
            mark_due(by_id->slots[i].value);
        }
    }
}

bool subscriptions_are_due(const struct session *session)
{
    return !list_is_empty(&session->subscriptions.due);
}

void subscriptions_stop(struct session *session)
{
    struct subscriptions *subscriptions = &session->subscriptions;
    for (size_t i = 0; i < subscriptions->by_id.capacity; i++) {
        if (subscriptions->by_id.slots[i].value != NULL) {
            destroy(subscriptions->by_id.slots[i].value);
        }
    }
    table_free(&subscriptions->by_id);
    LIST_EACH (link, &subscriptions->signed_ones) {
        publication_discard(CONTAINER_OF(link, struct publication, link));
    }
}
