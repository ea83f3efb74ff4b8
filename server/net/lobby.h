/*
 * The strangers at one entrance: connections that have not yet shown a valid token.
 *
 * They are limited apart from peers, and each entrance has its own, so a flood at one takes nothing
 * from the peers or from the other entrances. While a lobby is full, newcomers wait in the kernel's
 * backlog, which lets an honest rush through; once its oldest stranger has had a fair time, that
 * one makes way, so idle connections cannot hold the entrance shut. Loop thread only.
 */
#ifndef FOG_NET_LOBBY_H
#define FOG_NET_LOBBY_H

#include <sys/socket.h>

#include "base/list.h"
#include "base/log.h"
#include "base/table.h"

enum {
    LOBBY_GRACE_MS = 2000
};

struct stranger {
    void (*cut)(struct stranger *stranger); /* Ends the connection, which is out of the lobby. */
    struct lobby *lobby;                    /* NULL once it has left. */
    struct link link;
    struct origin *origin; /* NULL for loopback, which may be a proxy for everyone. */
    uint64_t came_ms;
};

struct lobby {
    const char *entrance;
    struct log *log;
    size_t most;
    size_t most_per_origin;

    struct link strangers; /* The oldest first. */
    size_t count;
    struct table origins;
    uint64_t turned_away;
};

/* The caller then sets the two limits, and may change them at any time. */
void lobby_init(struct lobby *lobby, const char *entrance, struct log *log);

/* Whether to accept another connection now. */
bool lobby_has_room(const struct lobby *lobby, uint64_t now_ms);

/* Set the stranger's `cut` first. Fails if its address has too many here already. */
FOG_MUST_USE enum fog_status lobby_enter(struct lobby *lobby, struct stranger *stranger,
                                         const struct sockaddr_storage *address, uint64_t now_ms,
                                         struct fog_error *error);

/* Does nothing if it is in no lobby. */
void lobby_leave(struct stranger *stranger);

void lobby_free(struct lobby *lobby);

#endif
