/* The token that a client shows, and when to ask the game for another. */
#ifndef FOG_CLIENT_CREDENTIALS_H
#define FOG_CLIENT_CREDENTIALS_H

#include "base/buffer.h"
#include "base/error.h"
#include "client/c/fog.h"

struct client_credentials {
    char *token; /* NULL if there is none yet. */
    fog_token_provider *provide;
    void *context;
    bool is_rejected;
    int64_t renew_at_ms;
    int64_t ask_every_ms;
};

enum token_readiness {
    TOKEN_READY,
    TOKEN_NOT_YET,
    TOKEN_HOPELESS, /* There is only the one that the daemon rejected. */
};

FOG_MUST_USE enum fog_status client_credentials_init(struct client_credentials *credentials,
                                                     const struct fog_options *options,
                                                     struct fog_error *error);
void client_credentials_free(struct client_credentials *credentials);

/* Before each connection. */
enum token_readiness client_credentials_prepare(struct client_credentials *credentials,
                                                int64_t now_ms);

/* The daemon has taken the token, for this long. */
void client_credentials_accept(struct client_credentials *credentials, uint64_t life_ms,
                               int64_t now_ms);

/* While connected: sends a fresh token if one is due, and returns when to call again. */
int64_t client_credentials_renew(struct client_credentials *credentials, struct buffer *out,
                                 int64_t now_ms);

#endif
