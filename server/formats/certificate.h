/* A TLS certificate, its chain and its private key, from PEM files. Empty when zeroed. */
#ifndef FOG_FORMATS_CERTIFICATE_H
#define FOG_FORMATS_CERTIFICATE_H

#include <openssl/types.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

struct certificate {
    X509 *leaf;
    struct stack_st_X509 *chain;
    EVP_PKEY *key;
    int64_t begins_s; /* The leaf's, since 1970. */
    int64_t expires_s;
};

/* The two paths may be the same. On failure there is nothing to free. */
FOG_MUST_USE enum fog_status certificate_read(struct certificate *certificate, const char *path,
                                              const char *key_path, struct fog_error *error);

FOG_MUST_USE enum fog_status certificate_check_time(const struct certificate *certificate,
                                                    int64_t now_s, struct fog_error *error);

/* Connections hold references of their own, and go on. */
void certificate_free(struct certificate *certificate);

#endif
