/* The way in for every kind of connection: who is let in, and how many. */
#ifndef FOG_NET_GATE_H
#define FOG_NET_GATE_H

#include <uv.h>

#include "net/lobby.h"
#include "protocol/session.h"

enum {
    /* The admin socket has its own, so that an operator can always get in. */
    LIMIT_LOCAL_PEERS = 64,
    /* HTTP connections that are kept open between requests. */
    LIMIT_READERS = 256,
};

/* The network's. The admin socket is not one of them. */
enum entrance {
    ENTRANCE_TCP,
    ENTRANCE_HTTP,
    ENTRANCE_HTTPS,
    ENTRANCE_COUNT,
};

struct gate {
    struct log *log;
    struct hub *hub;  /* NULL while the daemon is recovering or stopping. */
    bool is_starting; /* Peers on TCP and the admin socket wait meanwhile, in the backlog. */
    uint64_t http_waits_until_ms; /* So do HTTP callers, until this time on the loop's clock. */
    size_t max_peers;
    size_t network_peers; /* Those that have shown a valid token. The rest are in the lobbies. */
    size_t local_peers;
    size_t readers;
    struct lobby lobbies[ENTRANCE_COUNT];
    uint64_t turned_away;
    char read_buffer[64 << 10]; /* Shared by all connections, so that an idle one holds none. */
};

/* What every kind of connection has. */
struct visitor {
    struct transport transport;
    struct stranger stranger;
    struct gate *gate;
    struct session *session; /* NULL before it is admitted, and once it has left. */
    size_t *counted_in;
    bool is_local;
};

/* Opens the visitor's session. On failure, send the error as a goodbye. */
FOG_MUST_USE enum fog_status gate_admit(struct visitor *visitor, const char *address,
                                        struct fog_error *error);

/* Makes a peer of a stranger whose token has been accepted. Call it on every update. */
void gate_review(struct visitor *visitor);

/* The same for an HTTP connection, if there is room. If not, it stays a stranger. */
void gate_keep_reader(struct visitor *visitor);

/* Call it when the connection ends, however far it got. */
void gate_leave(struct visitor *visitor);

/* Appends the frame that tells a refused peer why. */
void gate_write_goodbye(struct buffer *out, const struct fog_error *error);

#endif
