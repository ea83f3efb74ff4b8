/* The way in for every kind of connection: who is let in, and how many. */
#ifndef FOG_NET_GATE_H
#define FOG_NET_GATE_H

#include <uv.h>

#include "protocol/session.h"

enum {
    /* The admin socket has its own, so that an operator can always get in. */
    LIMIT_LOCAL_PEERS = 64
};

struct gate {
    struct log *log;
    struct hub *hub; /* NULL while the daemon is recovering or stopping. */
    size_t max_peers;
    size_t network_peers;
    size_t local_peers;
    uint64_t turned_away;
    char read_buffer[64 << 10]; /* Shared by all connections, so that an idle one holds none. */
};

/* A session for a new connection, which must call gate_leave when it ends. NULL to refuse it. */
struct session *gate_admit(struct gate *gate, struct transport *transport, const char *address,
                           bool is_local, struct fog_error *error);
void gate_leave(struct gate *gate, bool is_local);

/* Appends the frame that tells a refused peer why. */
void gate_write_goodbye(struct buffer *out, const struct fog_error *error);

/* As HOST:PORT, or [HOST]:PORT for IPv6. */
void gate_format_address(const struct sockaddr_storage *address, char *text, size_t size);

#endif
