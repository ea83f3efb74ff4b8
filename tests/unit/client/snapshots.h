/* Signs small snapshots, and gives them to a map or to a scripted client. */
#ifndef FOG_UNIT_CLIENT_SNAPSHOTS_H
#define FOG_UNIT_CLIENT_SNAPSHOTS_H

#include <ctype.h>
#include <sodium.h>

#include "unit/client/script.h"
#include "wire/snapshot.h"

/* keys[1] is endorsed by keys[0]; keys[2] is a stranger. */
struct realm {
    struct signing_key keys[3];
    struct buffer encoded;
};

/* One tile, of a 40 by 40 grid of 2 m cells, set to one value. */
struct change {
    uint64_t epoch;
    uint64_t revision;
    uint64_t base_revision; /* 0 for a whole snapshot. */
    uint32_t tile;
    uint8_t fog;
    enum plane plane;
    size_t key;
    const char *realm;
    const char *scene;
    int64_t character;
    uint32_t floor;
    int64_t xp;
    int64_t time_ms;
    uint64_t instance;
    int64_t group;
    int64_t groups[LIMIT_GROUPS]; /* Up to the first 0. */
    const char *landmarks; /* A letter for each id. A capital is the small letter's, found. */
    const char *perk;
};

static inline struct realm realm_create(void)
{
    struct realm realm = {0};
    ck_assert_int_ge(sodium_init(), 0);
    signing_key_generate(&realm.keys[0], NULL);
    signing_key_generate(&realm.keys[1], &realm.keys[0]);
    signing_key_generate(&realm.keys[2], NULL);
    return realm;
}

static inline void add_lists(struct snapshot *snapshot, const struct change *change)
{
    for (size_t i = 0; i < LIMIT_GROUPS && change->groups[i] != 0; i++) {
        snapshot->groups[snapshot->group_count++] = change->groups[i];
    }
    for (const char *id = change->landmarks; id != NULL && *id != '\0'; id++) {
        const struct snapshot_landmark landmark = {
            .id = {(char)tolower(*id)}, .name = "Mill", .x = 5, .is_found = isupper(*id) != 0};
        ck_assert(ARRAY_PUSH(&snapshot->landmarks, landmark));
    }
    if (change->perk != NULL) {
        struct snapshot_perk perk = {.value = "on"};
        text_copy(perk.name, sizeof perk.name, change->perk);
        ck_assert(ARRAY_PUSH(&snapshot->perks, perk));
    }
}

static inline void sign(struct realm *realm, struct change change)
{
    struct fog_error error;
    struct snapshot snapshot = {
        .character = change.character == 0 && change.group == 0 ? 7 : change.character,
        .floor = change.floor,
        .geometry = {.min_x = -10, .min_z = 20, .width = 80, .depth = 80, .cell_size = 2},
        .epoch = change.epoch,
        .revision = change.revision,
        .is_update = change.base_revision > 0,
        .base_revision = change.base_revision,
        .xp = change.xp,
        .time_ms = change.time_ms,
        .instance = change.instance,
        .group = change.group,
    };
    add_lists(&snapshot, &change);
    text_copy(snapshot.realm, NAME_SIZE, change.realm == NULL ? "test" : change.realm);
    text_copy(snapshot.scene, NAME_SIZE, change.scene == NULL ? "demo" : change.scene);
    ASSERT_OK(geometry_complete(&snapshot.geometry, &error));
    uint8_t cells[TILE_CELLS];
    memset(cells, change.fog, sizeof cells);
    ck_assert(ARRAY_PUSH(&snapshot.planes[change.plane].numbers, change.tile));
    buffer_append(&snapshot.planes[change.plane].cells, cells, sizeof cells);
    buffer_free(&realm->encoded);
    ASSERT_OK(snapshot_sign(&snapshot, &realm->keys[change.key], &realm->encoded, &error));
    snapshot_free(&snapshot);
}

static inline enum fog_status apply(struct realm *realm, struct fog_map *map, struct change change)
{
    sign(realm, change);
    const enum fog_status status =
        fog_map_apply(map, realm->encoded.data, realm->encoded.size, NULL);
    buffer_free(&realm->encoded);
    return status;
}

#define APPLY(...) apply(&realm, map, (struct change){__VA_ARGS__})

static inline struct fog_map *lone_map(const struct realm *realm)
{
    struct fog_error error;
    struct fog_map *map;
    const struct fog_map_options options = {
        .size = sizeof options, .keys = realm->keys[0].public_key, .key_count = 1};
    ASSERT_OK(fog_map_create(&options, &map, &error));
    return map;
}

static inline struct fog_map *subscribe(struct script *script, const struct realm *realm,
                                        uint32_t flags)
{
    struct fog_error error;
    struct fog_map *map;
    const struct fog_map_options options = {
        .size = sizeof options, .character = 7, .scene = "demo", .flags = flags};
    ASSERT_OK(fog_subscribe(script->client, &options, &map, &error));
    script->keys = realm->keys;
    script->key_count = COUNT_OF(realm->keys);
    script_connect(script, 0);
    return map;
}

static inline void send_pieces(struct script *script, struct realm *realm, uint32_t id,
                               struct change change)
{
    sign(realm, change);
    for (size_t at = 0; at < realm->encoded.size; at += 50) {
        const size_t size = MIN_OF(realm->encoded.size - at, 50U);
        SAY(script, SNAPSHOT, snapshot,
            MESSAGE(SnapshotPiece, snapshot_piece, .subscription = id,
                    .data = {size, realm->encoded.data + at},
                    .last = at + size == realm->encoded.size));
    }
}

#define SEND(id, ...) send_pieces(&script, &realm, id, (struct change){__VA_ARGS__})

#endif
