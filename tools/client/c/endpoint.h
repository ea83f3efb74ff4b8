/* Where a daemon listens: a URL, and the socket addresses that it stands for. */
#ifndef FOG_CLIENT_ENDPOINT_H
#define FOG_CLIENT_ENDPOINT_H

#include <stdbool.h>
#include <sys/socket.h>

#include "base/error.h"

enum {
    ENDPOINT_ADDRESSES = 8
};

struct endpoint_addresses {
    int lookup_error; /* From getaddrinfo. */
    size_t count;
    socklen_t sizes[ENDPOINT_ADDRESSES];
    struct sockaddr_storage items[ENDPOINT_ADDRESSES];
};

enum endpoint_scheme {
    ENDPOINT_PLAIN,
    ENDPOINT_WS,
    ENDPOINT_WSS,
};

struct endpoint {
    enum endpoint_scheme scheme;
    char url[544];
    char path[256]; /* A WebSocket's. */
    char host[256];
    char port[8];
    bool needs_lookup; /* Before each attempt, since a name may move. */
    struct endpoint_addresses addresses;
};

FOG_MUST_USE enum fog_status endpoint_parse(struct endpoint *endpoint, const char *url,
                                            struct fog_error *error);

/*
 * Looks the host up on a thread of its own. Returns a descriptor, or -1 and errno. Once that is
 * readable, it holds one struct endpoint_addresses. Closing it abandons the lookup.
 */
int endpoint_start_lookup(const struct endpoint *endpoint);

#endif
