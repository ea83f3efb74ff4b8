#include "wire/snapshot.h"

#include <math.h>
#include <sodium.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/random.h"
#include "support/test.h"
#include "wire/message.h"

static struct fog_error error;
static struct signing_key key;
static struct trusted_keys trusted;

static void make_key(void)
{
    signing_key_generate(&key, NULL);
    ck_assert(trusted_keys_add(&trusted, key.public_key));
}

/* Noise in every fourth tile, and a clear run after each. */
static void fill(struct tiles *tiles, uint32_t count, struct random *random)
{
    for (uint32_t i = 0; i < count; i++) {
        uint64_t cells[TILE_CELLS / sizeof(uint64_t)];
        for (size_t j = 0; j < COUNT_OF(cells); j++) {
            cells[j] = random_next(random) & UINT64_C(0x8383838383838383);
        }
        buffer_append(&tiles->cells, cells, sizeof cells);
        if (!ARRAY_PUSH(&tiles->numbers, 4 * i) || !ARRAY_PUSH(&tiles->clear_runs, 4 * i + 1) ||
            !ARRAY_PUSH(&tiles->clear_runs, 2)) {
            ck_abort();
        }
    }
}

static struct snapshot example(uint32_t walked_tiles, uint32_t given_tiles)
{
    struct snapshot snapshot = {"live",
                                INT64_MAX,
                                "Île du Nord",
                                3,
                                {-5.5F, 7, 65536, 32768, 1, 0, 0},
                                11,
                                12,
                                true,
                                10,
                                13,
                                14,
                                15,
                                4,
                                .planes = {{.cells = {0}}}};
    ASSERT_OK(geometry_complete(&snapshot.geometry, &error));
    struct random random = {walked_tiles};
    fill(&snapshot.planes[PLANE_WALKED], walked_tiles, &random);
    fill(&snapshot.planes[PLANE_GIVEN], given_tiles, &random);
    return snapshot;
}

static struct buffer signed_example(uint32_t walked_tiles)
{
    struct snapshot snapshot = example(walked_tiles, 0);
    struct buffer encoded = {0};
    ASSERT_OK(snapshot_sign(&snapshot, &key, &encoded, &error));
    snapshot_free(&snapshot);
    return encoded;
}

static bool same_bytes(const void *a, size_t a_size, const void *b, size_t b_size)
{
    return a_size == b_size && (a_size == 0 || memcmp(a, b, a_size) == 0);
}

static void assert_equal(const struct snapshot *a, const struct snapshot *b)
{
    ck_assert(strcmp(a->realm, b->realm) == 0 && strcmp(a->scene, b->scene) == 0);
    ck_assert(a->character == b->character && a->floor == b->floor);
    ck_assert(geometry_equal(&a->geometry, &b->geometry));
    ck_assert(a->epoch == b->epoch && a->revision == b->revision);
    ck_assert(a->is_update == b->is_update && a->base_revision == b->base_revision);
    ck_assert(a->time_ms == b->time_ms && a->sample_time_ms == b->sample_time_ms);
    ck_assert(a->xp == b->xp && a->tier == b->tier);
    for (size_t i = 0; i < PLANE_COUNT; i++) {
        const struct tiles *s = &a->planes[i];
        const struct tiles *t = &b->planes[i];
        ck_assert(same_bytes(s->cells.data, s->cells.size, t->cells.data, t->cells.size));
        ck_assert(same_bytes(s->numbers.items, 4 * s->numbers.count, t->numbers.items,
                             4 * t->numbers.count));
        ck_assert(same_bytes(s->clear_runs.items, 4 * s->clear_runs.count, t->clear_runs.items,
                             4 * t->clear_runs.count));
    }
}

START_TEST(snapshots_of_every_size_come_back_as_they_were)
{
    make_key();
    static const uint32_t counts[] = {0, 1, 2, 9, 20, 21, 31, 32, 255, 256, 10000};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        struct snapshot sent = example(counts[i], counts[i] / 2);
        struct snapshot received;
        struct buffer encoded = {0};
        ASSERT_OK(snapshot_sign(&sent, &key, &encoded, &error));
        const size_t cell_bytes = sent.planes[0].cells.size + sent.planes[1].cells.size;
        ck_assert_int_eq(snapshot_is_small(&sent), encoded.size > cell_bytes);
        ASSERT_OK(snapshot_verify(buffer_bytes(&encoded), &trusted, &received, &error));
        assert_equal(&sent, &received);
        snapshot_free(&received);
        ASSERT_OK(snapshot_decode_unverified(buffer_bytes(&encoded), &received, &error));
        assert_equal(&sent, &received);
        snapshot_free(&received);
        snapshot_free(&sent);
        buffer_free(&encoded);
    }
}
END_TEST

START_TEST(no_changed_or_missing_byte_goes_unnoticed)
{
    make_key();
    struct buffer encoded = signed_example(1);
    struct snapshot snapshot;
    for (size_t i = 0; i < encoded.size; i++) {
        ck_assert(snapshot_verify((struct bytes){encoded.data, i}, &trusted, &snapshot, NULL));
        encoded.data[i] ^= (uint8_t)(1 << i % 8);
        ck_assert(snapshot_verify(buffer_bytes(&encoded), &trusted, &snapshot, NULL));
        if (snapshot_decode_unverified(buffer_bytes(&encoded), &snapshot, NULL) == FOG_OK) {
            snapshot_free(&snapshot);
        }
        encoded.data[i] ^= (uint8_t)(1 << i % 8);
    }
    encoded.data[100] ^= 1;
    ASSERT_FAILS(snapshot_verify(buffer_bytes(&encoded), &trusted, &snapshot, &error),
                 FOG_BAD_SIGNATURE, "damaged or forged");
    buffer_free(&encoded);
}
END_TEST

START_TEST(only_trusted_keys_verify)
{
    make_key();
    const struct signing_key first = key;
    signing_key_generate(&key, &first);
    struct buffer encoded = signed_example(0);
    struct snapshot snapshot;
    ASSERT_FAILS(snapshot_verify(buffer_bytes(&encoded), &trusted, &snapshot, &error),
                 FOG_BAD_SIGNATURE, "not trusted");
    ck_assert(trusted_keys_add(&trusted, key.public_key));
    ASSERT_OK(snapshot_verify(buffer_bytes(&encoded), &trusted, &snapshot, &error));
    buffer_free(&encoded);
}
END_TEST

/* Signs as fog.proto says to, with no help from snapshot_sign, and then verifies. */
static enum fog_status verify_payload(const Fog__Snapshot *payload, struct bytes extra)
{
    struct buffer statement = {0};
    buffer_append(&statement, "fogd.snapshot.v1", 17);
    buffer_append(&statement, extra.data, extra.size);
    message_encode(&statement, &payload->base);
    uint8_t signature[SIGNATURE_BYTES];
    crypto_sign_detached(signature, NULL, statement.data, statement.size, key.secret_key);
    Fog__SignedSnapshot envelope = FOG__SIGNED_SNAPSHOT__INIT;
    envelope.payload = (ProtobufCBinaryData){statement.size - 17, statement.data + 17};
    envelope.signature = (ProtobufCBinaryData){sizeof signature, signature};
    envelope.key_id = (ProtobufCBinaryData){8, key.public_key};
    struct buffer encoded = {0};
    message_encode(&encoded, &envelope.base);
    struct snapshot snapshot;
    const enum fog_status status =
        snapshot_verify(buffer_bytes(&encoded), &trusted, &snapshot, &error);
    if (status == FOG_OK) {
        snapshot_free(&snapshot);
    }
    buffer_free(&statement);
    buffer_free(&encoded);
    return status;
}

static Fog__Geometry geometry;
static Fog__Snapshot payload;

static void make_payload(void)
{
    make_key();
    fog__geometry__init(&geometry);
    geometry.width = geometry.depth = 64;
    geometry.cell_size = 1;
    geometry.cells_x = geometry.cells_z = 64;
    fog__snapshot__init(&payload);
    payload.realm = "live";
    payload.scene = "demo";
    payload.character = 1;
    payload.geometry = &geometry;
}

#define VERIFY() verify_payload(&payload, (struct bytes){0})

START_TEST(the_signature_covers_the_bytes_as_sent)
{
    make_payload();
    /* A field from a later version, out of order, in an overlong varint. */
    const uint8_t unknown[] = {0xf8, 0x01, 0x81, 0x00};
    ASSERT_OK(verify_payload(&payload, (struct bytes){unknown, sizeof unknown}));
}
END_TEST

START_TEST(a_signed_payload_is_still_checked)
{
    make_payload();
    payload.scene = "\xff";
    ASSERT_FAILS(VERIFY(), FOG_INVALID, "snapshot's scene");
    payload.scene = "demo";
    payload.realm = test_format("%129d", 0);
    ASSERT_FAILS(VERIFY(), FOG_OVER_LIMIT, "snapshot's realm");
    payload.realm = "live";
    geometry.cells_x = 65;
    ASSERT_FAILS(VERIFY(), FOG_INVALID, "do not fit");
    geometry.width = NAN;
    ck_assert_int_eq(VERIFY(), FOG_INVALID);
    payload.geometry = NULL;
    ASSERT_FAILS(VERIFY(), FOG_INVALID, "no geometry");
}
END_TEST

static enum fog_status verify_cells(size_t tile_count, size_t cell_count, int extra_bytes)
{
    static uint32_t numbers[100000] = {0, 1, 16};
    static uint8_t cells[1 << 20];
    static uint8_t stream[1 << 12];
    uLong size = sizeof stream;
    ck_assert_int_eq(compress(stream, &size, cells, cell_count), Z_OK);
    static Fog__Plane plane = FOG__PLANE__INIT;
    plane.tiles = numbers;
    plane.n_tiles = tile_count;
    plane.cells = (ProtobufCBinaryData){(size_t)((long)size + extra_bytes), stream};
    payload.given = &plane;
    return VERIFY();
}

START_TEST(cells_must_inflate_to_exactly_their_tiles)
{
    make_payload();
    ASSERT_OK(verify_cells(2, 512, 0));
    ASSERT_FAILS(verify_cells(2, 511, 0), FOG_INVALID, "zlib stream");
    ASSERT_FAILS(verify_cells(2, 513, 0), FOG_INVALID, "zlib stream");
    ASSERT_FAILS(verify_cells(2, 1 << 20, 0), FOG_INVALID, "zlib stream");
    ASSERT_FAILS(verify_cells(2, 512, 1), FOG_INVALID, "zlib stream");
    ASSERT_FAILS(verify_cells(2, 512, -1), FOG_INVALID, "zlib stream");
    ASSERT_FAILS(verify_cells(0, 256, 0), FOG_INVALID, "zlib stream");
    ASSERT_FAILS(verify_cells(100000, 256, 0), FOG_INVALID, "zlib stream");
    ck_assert_int_eq(verify_cells(3, 768, 0), FOG_INVALID); /* Tile 16 is off the grid. */
}
END_TEST

START_TEST(snapshots_past_the_limit_are_neither_signed_nor_read)
{
    make_key();
    /* Numbers too large for any grid reach the limit with no slow deflating. */
    struct snapshot snapshot = example(0, 0);
    struct tiles *tiles = &snapshot.planes[PLANE_WALKED];
    ck_assert(ARRAY_RESERVE(&tiles->clear_runs, LIMIT_SNAPSHOT_BYTES / 5));
    tiles->clear_runs.count = LIMIT_SNAPSHOT_BYTES / 5;
    memset(tiles->clear_runs.items, 0xff, tiles->clear_runs.count * sizeof(uint32_t));
    struct buffer out = {0};
    ASSERT_FAILS(snapshot_sign(&snapshot, &key, &out, &error), FOG_OVER_LIMIT, "64 MiB");
    ck_assert_uint_eq(out.size, 0);
    snapshot_free(&snapshot);

    const struct bytes huge = {buffer_reserve(&out, LIMIT_SNAPSHOT_BYTES + 1),
                               LIMIT_SNAPSHOT_BYTES + 1};
    ASSERT_FAILS(snapshot_verify(huge, &trusted, &snapshot, &error), FOG_OVER_LIMIT, "64 MiB");
    buffer_free(&out);
}
END_TEST

START_TEST(a_group_and_the_most_landmarks_come_back)
{
    make_key();
    struct snapshot sent = example(0, 0);
    struct snapshot got;
    struct buffer encoded = {0};
    sent.group = 5;
    ASSERT_FAILS(snapshot_sign(&sent, &key, &encoded, &error), FOG_INVALID, "one group");
    sent.character = 0;
    sent.instance = 6;
    sent.groups[sent.group_count++] = 7;
    bool pushed = ARRAY_PUSH(&sent.perks, (struct snapshot_perk){"notes", "20"});
    for (size_t i = 0; i < SNAPSHOT_MAX_LANDMARKS; i++) {
        pushed &= ARRAY_PUSH(&sent.landmarks, (struct snapshot_landmark){.id = "a"});
    }
    ck_assert(pushed && !snapshot_is_small(&sent));
    sent.landmarks.items[9] =
        (struct snapshot_landmark){"well", "Île", "poi", 1, 2, 3, false, true};
    ASSERT_OK(snapshot_sign(&sent, &key, &encoded, &error));
    ASSERT_OK(snapshot_verify(buffer_bytes(&encoded), &trusted, &got, &error));
    ck_assert(got.group == 5 && got.instance == 6 && got.group_count == 1 && got.groups[0] == 7);
    ck_assert_str_eq(got.perks.items[0].value, "20");
    ck_assert_uint_eq(got.landmarks.count, SNAPSHOT_MAX_LANDMARKS);
    ck_assert_str_eq(got.landmarks.items[9].name, "Île");
    ck_assert(got.landmarks.items[9].z == 3 && got.landmarks.items[9].is_found);
    snapshot_free(&got);
    buffer_free(&encoded);

    sent.landmarks.items[9].x = NAN;
    ASSERT_OK(snapshot_sign(&sent, &key, &encoded, &error));
    ASSERT_FAILS(snapshot_verify(buffer_bytes(&encoded), &trusted, &got, &error), FOG_INVALID,
                 "well");
    snapshot_free(&sent);
    buffer_free(&encoded);
}
END_TEST

TEST_MAIN(a_group_and_the_most_landmarks_come_back, snapshots_of_every_size_come_back_as_they_were,
          no_changed_or_missing_byte_goes_unnoticed, only_trusted_keys_verify,
          the_signature_covers_the_bytes_as_sent, a_signed_payload_is_still_checked,
          cells_must_inflate_to_exactly_their_tiles,
          snapshots_past_the_limit_are_neither_signed_nor_read)
