/* Tokens, keys, snapshots and .fow files. Inputs are signed here, to reach what lies behind that.
 */
#include <fog.h>
#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>

#include "fuzz/samples.h"
#include "wire/fow.h"
#include "wire/jws.h"
#include "wire/keyring.h"
#include "wire/message.h"

static const int64_t now_ms = INT64_C(1700000000000);
static const struct token_key token_key = {"key", TOKEN_HS256, .secret = {1}, .secret_size = 32};

static bool verify(const char *token, struct claims *claims)
{
    struct fog_error error;
    return fuzz_is_accepted(token_verify(token, &token_key, 1, "fuzz", now_ms, claims, &error),
                            &error);
}

/* The input is tried as a whole token, and as the claims of one that is rightly signed. */
static bool run_token(const struct fuzz_target *target, struct bytes input)
{
    (void)target;
    char *token =
        input.size > 0 && input.data[0] == '{' ? jws_sign(input, &token_key) : fuzz_text(input);
    struct claims claims;
    const bool is_accepted = verify(token, &claims);
    free(token);
    if (is_accepted) {
        MUST(claims.expires_ms > now_ms && claims.role < ROLE_COUNT);
        MUST(claims.role != ROLE_PLAYER || claims.character > 0);
        MUST(text_check_name(claims.subject, "subject", NULL) == FOG_OK);
        claims_free(&claims);
    }
    return is_accepted;
}

static void sow_tokens(const struct fuzz_target *target, fuzz_sower *sower)
{
    static const char *const payloads[] = {
        "{\"aud\":\"fuzz\",\"sub\":\"a\",\"role\":\"source\",\"exp\":1.8e9,\"scenes\":[\"inn\"]}",
        ("{\"aud\":[\"x\",\"fuzz\"],\"sub\":\"7\",\"role\":\"player\",\"character\":\"7\",\"iat\":"
         "1,"
         "\"nbf\":2,\"exp\":1800000000,\"report\":{\"scene\":\"inn\",\"instance\":3,\"x\":1,\"y\":"
         "0,\"z\":2,\"speed\":9}}"),
    };
    for (size_t i = 0; i < COUNT_OF(payloads); i++) {
        char *token = jws_sign(text_bytes(payloads[i]), &token_key);
        sower(target, text_bytes(payloads[i]));
        sower(target, text_bytes(token));
        free(token);
    }
}

static bool run_jwk(const struct fuzz_target *target, struct bytes input)
{
    (void)target;
    static struct keyring keyring;
    struct fog_error error;
    struct token_key key;
    if (fuzz_is_accepted(token_key_decode(input, &key, &error), &error)) {
        MUST(key.algorithm == TOKEN_HS256 ? key.secret_size >= TOKEN_SECRET_MIN_BYTES
                                          : key.secret_size == 0);
        return true;
    }
    if (!fuzz_is_accepted(keyring_decode(input, &keyring, &error), &error)) {
        return false;
    }
    struct buffer first = {0};
    struct buffer second = {0};
    keyring_encode(&keyring, &first);
    MUST_SUCCEED(keyring_decode(buffer_bytes(&first), &keyring, &error));
    keyring_encode(&keyring, &second);
    MUST(bytes_equal(buffer_bytes(&first), buffer_bytes(&second)));
    buffer_free(&first);
    buffer_free(&second);
    return true;
}

static void sow_jwks(const struct fuzz_target *target, fuzz_sower *sower)
{
    static struct keyring keyring;
    struct fog_error error;
    struct buffer json = {0};
    for (int i = 0; i < 2; i++) {
        MUST_SUCCEED(keyring_add_snapshot_key(&keyring, &error));
        MUST_SUCCEED(keyring_add_token_key(&keyring, &error));
    }
    keyring_encode(&keyring, &json);
    sower(target, buffer_bytes(&json));
    buffer_free(&json);
    sower(target, text_bytes("{\"kty\":\"oct\",\"alg\":\"HS256\",\"use\":\"sig\",\"kid\":\"a\","
                             "\"k\":\"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAE\"}"));
    sower(target, text_bytes("{\"kty\":\"OKP\",\"crv\":\"Ed25519\","
                             "\"x\":\"WGZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmY\"}"));
}

/* What a client makes of it must not crash either. */
static void show_snapshot(struct bytes encoded, const struct signing_key *key)
{
    struct fog_error error;
    struct fog_map *map;
    const struct fog_map_options options = {sizeof options, .keys = key->public_key,
                                            .key_count = 1};
    MUST_SUCCEED(fog_map_create(&options, &map, &error));
    if (fuzz_is_accepted(fog_map_apply(map, encoded.data, encoded.size, &error), &error)) {
        const struct fog_map_info *info = fog_map_get_info(map);
        MUST(info->explored_fraction >= 0 && info->explored_fraction <= 1);
    }
    fog_map_destroy(map);
}

/* The input is a snapshot's payload. Once read, it can be written, and then reads as written. */
static bool run_snapshot(const struct fuzz_target *target, struct bytes input)
{
    (void)target;
    Fog__SignedSnapshot envelope = FOG__SIGNED_SNAPSHOT__INIT;
    envelope.payload = (ProtobufCBinaryData){input.size, (uint8_t *)input.data};
    struct buffer forms[3] = {0};
    message_encode(&forms[0], &envelope.base);
    struct fog_error error;
    struct snapshot snapshot;
    const bool is_accepted = fuzz_is_accepted(
        snapshot_decode_unverified(buffer_bytes(&forms[0]), &snapshot, &error), &error);
    if (is_accepted) {
        const struct signing_key key = sample_key();
        MUST_SUCCEED(snapshot_sign(&snapshot, &key, &forms[1], &error));
        snapshot_free(&snapshot);
        MUST_SUCCEED(snapshot_decode_unverified(buffer_bytes(&forms[1]), &snapshot, &error));
        MUST_SUCCEED(snapshot_sign(&snapshot, &key, &forms[2], &error));
        snapshot_free(&snapshot);
        MUST(bytes_equal(buffer_bytes(&forms[1]), buffer_bytes(&forms[2])));
        show_snapshot(buffer_bytes(&forms[1]), &key);
    }
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        buffer_free(&forms[i]);
    }
    return is_accepted;
}

static void sow_snapshots(const struct fuzz_target *target, fuzz_sower *sower)
{
    const struct signing_key key = sample_key();
    for (uint8_t i = 0; i < 2; i++) {
        struct buffer encoded = {0};
        struct arena arena = {0};
        sample_sign_snapshot(&(struct bytes){(const uint8_t[]){i, i, i, i, i}, 5}, &key, &encoded);
        const Fog__SignedSnapshot *envelope =
            message_decode(&arena, &fog__signed_snapshot__descriptor, buffer_bytes(&encoded), NULL);
        sower(target, (struct bytes){envelope->payload.data, envelope->payload.len});
        arena_free(&arena);
        buffer_free(&encoded);
    }
}

/* Rewrites the check at the end of a .fow file, as anyone can. */
static void mend_check(struct buffer *file)
{
    enum {
        CHARACTER_AT = 6
    };
    int64_t character;
    if (file->size < CHARACTER_AT + sizeof character + crypto_auth_hmacsha256_BYTES) {
        return;
    }
    memcpy(&character, file->data + CHARACTER_AT, sizeof character);
    char phrase[64];
    uint8_t key[crypto_hash_sha256_BYTES];
    snprintf(phrase, sizeof phrase, "FishMMO.Cartography.v1:%" PRId64, character);
    crypto_hash_sha256(key, (const uint8_t *)phrase, strlen(phrase));
    const size_t body_size = file->size - crypto_auth_hmacsha256_BYTES;
    crypto_auth_hmacsha256(file->data + body_size, file->data, body_size, key);
}

static bool run_fow(const struct fuzz_target *target, struct bytes input)
{
    (void)target;
    struct buffer file = {0};
    buffer_append(&file, input.data, input.size);
    mend_check(&file);
    struct fog_error error;
    struct fow fow;
    struct grid *grid = NULL;
    if (fuzz_is_accepted(fow_open(buffer_bytes(&file), &fow, &error), &error)) {
        grid = fow_read_cells(&fow, &fow.geometry, &error);
        MUST(grid != NULL ? grid_coverage(grid) <= geometry_full_coverage(&fow.geometry)
                          : !fuzz_is_accepted(error.status, &error));
    }
    const bool is_accepted = grid != NULL;
    grid_destroy(grid);
    buffer_free(&file);
    return is_accepted;
}

static void sow_fows(const struct fuzz_target *target, fuzz_sower *sower)
{
    struct buffer file = {0};
    sample_write_fow(&file);
    sower(target, buffer_bytes(&file));
    buffer_free(&file);
}

const struct fuzz_target wire_targets[] = {
    {.name = "token", .run = run_token, .sow = sow_tokens},
    {.name = "jwk", .run = run_jwk, .sow = sow_jwks},
    {.name = "snapshot", .run = run_snapshot, .sow = sow_snapshots},
    {.name = "fow", .run = run_fow, .sow = sow_fows},
    {0},
};
