/*
 * The cartography commands, for a peer to send.
 *
 * None of them waits: follow it with peer_await_acks, or with send_expect_refusal. To send one
 * again under its old number, set the peer's `next_number` back.
 */
#ifndef FOG_SUPPORT_ORDERS_H
#define FOG_SUPPORT_ORDERS_H

#include "support/peer.h"

/* Its shape is the first of a region, a disc and a rectangle that is set; with none, everything. */
struct ground {
    const char *scene; /* NULL sends no Ground at all. */
    uint64_t instance;
    uint32_t floor;
    const char *region;
    float x;
    float z;
    float radius;
    float width;
    float depth;
};

/* As in GROUND("town", .x = 10, .z = 20, .radius = 30). */
#define GROUND(...) ((struct ground){.scene = __VA_ARGS__})

/* As in WHOM(.group = 7). */
struct whom {
    int64_t character;
    int64_t group;
    bool everyone;
};
#define WHOM(...) ((struct whom){__VA_ARGS__})

/* Gives it the peer's next number. */
void send_command(struct peer *peer, Fog__Command command);

void send_grant(struct peer *peer, struct whom whom, struct ground ground);
void send_copy(struct peer *peer, int64_t character, int64_t from_character, struct ground ground);
void send_import(struct peer *peer, struct bytes file, int64_t character, uint32_t floor);
void send_join_group(struct peer *peer, int64_t character, int64_t group);
void send_leave_group(struct peer *peer, int64_t character, int64_t group, bool keep_ground);
void send_set_tier(struct peer *peer, int64_t character, int32_t tier);
void send_set_multiplier(struct peer *peer, int64_t character, float multiplier);
void send_close_instance(struct peer *peer, const char *scene, uint64_t instance);
void send_reset(struct peer *peer, struct whom whom, struct ground ground, bool take_back_xp);
void send_restore(struct peer *peer, struct bytes snapshot, bool unverified, bool continues);
void send_erase(struct peer *peer, int64_t character);

/* The last command must be refused like this. Also waits for its ack. */
void send_expect_refusal(struct peer *peer, enum fog_status status, const char *part_of_message);

#endif
