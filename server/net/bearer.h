/*
 * The token that a connection's requests carry. Its signature is checked once, and again whenever
 * the token, the realm or the trusted keys change. Empty when zeroed.
 */
#ifndef FOG_NET_BEARER_H
#define FOG_NET_BEARER_H

#include "protocol/hub.h"

struct bearer {
    char *token; /* NULL unless the last one was good. */
    struct claims claims;
    uint64_t trust_edition;
};

/* `authorization` is that header's value. No error quotes it. */
FOG_MUST_USE enum fog_status bearer_check(struct bearer *bearer, const char *authorization,
                                          const struct hub *hub, int64_t wall_ms,
                                          struct fog_error *error);
void bearer_free(struct bearer *bearer);

#endif
