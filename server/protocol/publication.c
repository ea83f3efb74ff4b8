#include "protocol/publication.h"

#include <sodium.h>
#include <stdlib.h>

#include "protocol/session.h"

enum {
    PIECE_BYTES = 60 << 10,
    SIGNING_COST = 64 << 10,
};

static void count_bytes(struct publication *publication, size_t bytes)
{
    const size_t change = bytes - publication->counted_bytes;
    publication->session->subscriptions.publishing_bytes += change;
    publication->session->hub->publishing_bytes += change;
    publication->counted_bytes = bytes;
}

void publication_discard(struct publication *publication)
{
    struct session *session = publication->session;
    if (publication->subscription != NULL) {
        publication->subscription->publication = NULL;
        publication->subscription = NULL;
    }
    link_remove(&publication->link);
    if (publication->is_being_signed) {
        return;
    }
    count_bytes(publication, 0);
    link_remove(&publication->durable.link);
    snapshot_free(&publication->snapshot);
    buffer_free(&publication->encoded);
    free(publication);
    session_release(session);
}

void publication_sign(struct publication *publication)
{
    publication->error.status = snapshot_sign(&publication->snapshot, &publication->key,
                                              &publication->encoded, &publication->error);
    sodium_memzero(&publication->key, sizeof publication->key);
    snapshot_free(&publication->snapshot);
}

static void finish_signing(struct job *job)
{
    struct publication *publication = CONTAINER_OF(job, struct publication, job);
    struct session *session = publication->session;
    publication->is_being_signed = false;
    session_wake(session);
    if (publication->subscription == NULL) {
        publication_discard(publication);
        return;
    }
    count_bytes(publication, sizeof *publication + publication->encoded.size);
    list_append(&session->subscriptions.signed_ones, &publication->link);
}

/* All signing is done off the loop, which has positions to see to. */
static void start_signing(struct waiter *waiter)
{
    struct publication *publication = CONTAINER_OF(waiter, struct publication, durable);
    struct hub *hub = publication->session->hub;
    publication->key = *keyring_snapshot_key(&hub->trust->keyring);
    publication->is_being_signed = true;
    hub->ports.sign(hub->ports.context, publication);
}

static struct version current_version(const struct engine *engine,
                                      const struct character *character, const struct map *map)
{
    return (struct version){
        .epoch = MAX_OF(engine->epoch, map ? map->summary.epoch : 0),
        .revision = map ? map->summary.revision : 0,
        .xp = character->summary.xp,
        .tier = xp_tier(&engine->world.tiers, character->summary.xp),
    };
}

/* Returns the bytes copied, or 0 if out of memory. */
static size_t copy_snapshot(struct snapshot *snapshot, const struct subscription *subscription,
                            const struct map *map, struct version version)
{
    const struct engine *engine = subscription->session->hub->engine;
    const bool is_update = version.epoch == subscription->version.epoch;
    *snapshot = (struct snapshot){
        .character = subscription->character,
        .floor = subscription->floor,
        .geometry = subscription->scene->plan.geometry,
        .epoch = version.epoch,
        .revision = version.revision,
        .is_update = is_update,
        .base_revision = is_update ? subscription->version.revision : 0,
        .time_ms = engine->now.wall_ms,
        .sample_time_ms = map ? map->summary.sample_time_ms : 0,
        .xp = version.xp,
        .tier = version.tier,
    };
    text_copy(snapshot->realm, sizeof snapshot->realm, engine->realm);
    text_copy(snapshot->scene, sizeof snapshot->scene, subscription->scene->plan.name);

    size_t bytes = sizeof(struct publication);
    for (int plane = 0; map != NULL && plane < PLANE_COUNT; plane++) {
        struct tiles *tiles = &snapshot->planes[plane];
        if (tiles_copy(tiles, map->planes[plane], is_update ? snapshot->base_revision + 1 : 0) !=
            FOG_OK) {
            return 0;
        }
        bytes += tiles->cells.size + tiles->clear_runs.count * sizeof(uint32_t);
    }
    return bytes;
}

enum fog_status publication_start(struct subscription *subscription,
                                  const struct character *character, int64_t *budget,
                                  struct fog_error *error)
{
    struct session *session = subscription->session;
    struct hub *hub = session->hub;
    const struct map *map =
        character_find_map(character, subscription->scene->id, subscription->floor);
    const struct version version = current_version(hub->engine, character, map);
    const struct version *held = &subscription->version;
    if (version.epoch == held->epoch && version.revision == held->revision &&
        version.xp == held->xp && version.tier == held->tier) {
        return FOG_OK;
    }
    struct publication *publication = calloc(1, sizeof *publication);
    if (publication == NULL) {
        return error_no_memory(error);
    }
    session_hold(session);
    publication->job.finish = finish_signing;
    publication->durable.wake = start_signing;
    publication->session = session;
    publication->subscription = subscription;
    publication->subscription_id = subscription->id;
    const size_t bytes = copy_snapshot(&publication->snapshot, subscription, map, version);
    if (bytes == 0) {
        publication_discard(publication);
        return error_no_memory(error);
    }
    count_bytes(publication, bytes);
    *budget -= SIGNING_COST + (int64_t)bytes;
    hub->counts->updates += publication->snapshot.is_update;
    hub->counts->snapshots += !publication->snapshot.is_update;
    subscription->version = version;
    subscription->publication = publication;
    if (engine_is_durable(hub->engine, character->upkeep.changed_in_commit,
                          &publication->durable)) {
        start_signing(&publication->durable);
    }
    return FOG_OK;
}

bool publication_send_piece(struct publication *publication)
{
    struct buffer *encoded = &publication->encoded;
    Fog__SnapshotPiece piece = FOG__SNAPSHOT_PIECE__INIT;
    piece.subscription = publication->subscription_id;
    piece.data = (ProtobufCBinaryData){MIN_OF(encoded->size, PIECE_BYTES), encoded->data};
    piece.last = piece.data.len == encoded->size;
    SESSION_SEND(publication->session, snapshot, SNAPSHOT, &piece);
    buffer_consume(encoded, piece.data.len);
    publication->is_partly_sent = true;
    return piece.last;
}
