/* The Ed25519 keys that sign snapshots, and the sets of them that clients trust. */
#ifndef FOG_WIRE_SIGNING_H
#define FOG_WIRE_SIGNING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/limits.h"

enum {
    PUBLIC_KEY_BYTES = 32,
    SECRET_KEY_BYTES = 64,
    SIGNATURE_BYTES = 64,
    KEY_ID_BYTES = 8, /* A key's id is the start of its public key. */
};

struct signing_key {
    uint8_t public_key[PUBLIC_KEY_BYTES];
    uint8_t secret_key[SECRET_KEY_BYTES];
    bool is_endorsed;
    uint8_t endorsement[SIGNATURE_BYTES]; /* By the key that it replaced. */
};

/* Empty when zeroed. */
struct trusted_keys {
    uint8_t keys[LIMIT_KEYS][PUBLIC_KEY_BYTES];
    size_t count;
};

/* A fresh key, endorsed by `previous` unless that is NULL. */
void signing_key_generate(struct signing_key *key, const struct signing_key *previous);

/* Adds a key unless it is there already. False if the set is full. */
bool trusted_keys_add(struct trusted_keys *trusted, const uint8_t key[PUBLIC_KEY_BYTES]);

/* Whether a trusted key made this endorsement of `key`. */
bool trusted_keys_endorse(const struct trusted_keys *trusted, const uint8_t key[PUBLIC_KEY_BYTES],
                          const uint8_t endorsement[SIGNATURE_BYTES]);

#endif
