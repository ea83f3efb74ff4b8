/* One snapshot or update on its way to a peer: copied, committed, signed, and sent in pieces. */
#ifndef FOG_PROTOCOL_PUBLICATION_H
#define FOG_PROTOCOL_PUBLICATION_H

#include "engine/cache.h"
#include "wire/snapshot.h"

struct session;

/* What a subscriber holds, or will once its publication is sent. */
struct version {
    uint64_t epoch; /* 0: nothing yet. */
    uint64_t revision;
    int64_t xp;
    uint32_t tier;
};

struct subscription {
    struct session *session;
    uint32_t id;
    int64_t character;
    const struct scene *scene;
    uint32_t floor;
    bool once;

    struct watcher watcher;
    struct waiter loaded;
    struct link due;
    struct version version;
    struct publication *publication; /* Or NULL. */
};

struct publication {
    struct job job;
    struct session *session;
    struct subscription *subscription; /* NULL once nobody wants it. */
    uint32_t subscription_id;
    struct link link;
    struct waiter durable;
    size_t counted_bytes;
    bool is_being_signed;
    bool is_partly_sent;

    struct snapshot snapshot;
    struct signing_key key;
    struct buffer encoded;
    struct fog_error error;
};

/* Copies what the subscriber lacks, if anything, and sees it through to `signed_ones`. */
FOG_MUST_USE enum fog_status publication_start(struct subscription *subscription,
                                               const struct character *character, int64_t *budget,
                                               struct fog_error *error);

/* The slow part, for the hub's sign port to run on any thread. */
void publication_sign(struct publication *publication);

/* Sends a piece of a signed one, and says whether that was the last. */
bool publication_send_piece(struct publication *publication);

/* If it is being signed, it goes once that is done. */
void publication_discard(struct publication *publication);

#endif
