/* Where a daemon listens, and what carries the bytes there. */
#ifndef FOG_FOGLOAD_ADDRESS_H
#define FOG_FOGLOAD_ADDRESS_H

#include "client/c/endpoint.h"

enum transport {
    TRANSPORT_TCP,
    TRANSPORT_WS,
    TRANSPORT_WSS,
    TRANSPORT_UNIX,
};

struct address {
    enum transport transport;
    struct endpoint endpoint;
    size_t chosen;     /* Of the endpoint's addresses. */
    bool has_any_name; /* Its certificate need not name the host. */
};

/* As in a URL. */
const char *transport_name(enum transport transport);

FOG_MUST_USE enum fog_status address_parse(struct address *address, const char *url,
                                           struct fog_error *error);

/* Looks the host up once, and blocks, so that thousands of connections need not. */
FOG_MUST_USE enum fog_status address_resolve(struct address *address, struct fog_error *error);

const struct sockaddr *address_socket(const struct address *address);

#endif
