#include <math.h>

#include "client/c/mirror.h"
#include "unit/client/snapshots.h"

START_TEST(a_map_shows_the_lesser_fog_of_its_planes)
{
    struct fog_error error;
    struct realm realm = realm_create();
    struct fog_map *map = lone_map(&realm);
    ck_assert(!fog_map_is_discovered(map, 1e6F, 0) && !fog_map_dirty(map, NULL));
    ck_assert_int_eq(APPLY(.epoch = 1, .revision = 1, .fog = 204), FOG_OK);
    ck_assert_float_eq_tol(fog_map_explored_at(map, -9, 21), 0.2F, 1e-6F);
    ck_assert(!fog_map_is_discovered(map, -9, 21) && fog_map_is_discovered(map, -11, 21));
    ck_assert_int_eq(APPLY(.epoch = 1, .revision = 2, .base_revision = 1, .fog = 55,
                           .plane = PLANE_GIVEN, .xp = 300),
                     FOG_OK);

    const struct fog_map_info *info = fog_map_get_info(map);
    ck_assert(info->coverage == 200 * 256 && info->walked_coverage == 51 * 256 && info->xp == 300);
    ck_assert_double_eq_tol(info->explored_fraction, 200.0 * 256 / (255 * 1600), 1e-12);
    uint32_t x;
    uint32_t z;
    ck_assert(fog_map_find_cell(map, -5, 27, &x, &z) && x == 2 && z == 3);
    uint8_t cells[6] = {0};
    ASSERT_OK(fog_map_copy_cells(map, &(struct fog_rect){15, 15, 2, 2}, cells, 3, &error));
    ck_assert_mem_eq(cells, ((uint8_t[]){55, 255, 0, 255, 255, 0}), 6);
    ASSERT_FAILS(fog_map_copy_cells(map, &(struct fog_rect){UINT32_MAX, 0, 2, 1}, cells, 2, &error),
                 FOG_INVALID, "40 by 40");
    fog_map_destroy(map);
}
END_TEST

START_TEST(an_update_dirties_its_cells_and_a_new_epoch_replaces_everything)
{
    struct realm realm = realm_create();
    struct fog_map *map = lone_map(&realm);
    struct fog_rect dirty;
    ck_assert_int_eq(APPLY(.epoch = 1, .revision = 5, .fog = 9), FOG_OK);
    fog_map_clear_dirty(map);
    ck_assert_int_eq(APPLY(.epoch = 1, .revision = 6, .base_revision = 5, .tile = 1, .fog = 9),
                     FOG_OK);
    ck_assert(fog_map_dirty(map, &dirty));
    ck_assert_mem_eq(&dirty, (&(struct fog_rect){16, 0, 16, 16}), sizeof dirty);

    ck_assert_int_eq(APPLY(.epoch = 2, .revision = 1, .tile = 3, .fog = 254), FOG_OK);
    ck_assert(fog_map_dirty(map, &dirty) && dirty.width == 40 && dirty.depth == 40);
    ck_assert_uint_eq(fog_map_get_info(map)->coverage, 256);
    fog_map_destroy(map);
}
END_TEST

START_TEST(whatever_is_forged_foreign_old_or_gapped_changes_nothing)
{
    struct realm realm = realm_create();
    struct fog_map *map = lone_map(&realm);
    ck_assert_int_eq(APPLY(.epoch = 5, .revision = 2, .base_revision = 1), FOG_GAP);
    ck_assert_int_eq(APPLY(.epoch = 5, .revision = 5, .fog = 254, .xp = 9, .time_ms = 2), FOG_OK);
    ck_assert_int_eq(APPLY(.epoch = 6, .key = 2), FOG_BAD_SIGNATURE);
    ck_assert_int_eq(APPLY(.epoch = 6, .realm = "live"), FOG_FORBIDDEN);
    ck_assert_int_eq(APPLY(.epoch = 6, .character = 8), FOG_FORBIDDEN);
    ck_assert_int_eq(APPLY(.epoch = 6, .scene = "cave"), FOG_FORBIDDEN);
    ck_assert_int_eq(APPLY(.epoch = 6, .floor = 1), FOG_FORBIDDEN);
    ck_assert_int_eq(APPLY(.epoch = 4, .revision = 9), FOG_STALE);
    ck_assert_int_eq(APPLY(.epoch = 5, .revision = 4), FOG_STALE);
    ck_assert_int_eq(APPLY(.epoch = 5, .revision = 5, .xp = 8, .time_ms = 1), FOG_STALE);
    ck_assert_int_eq(APPLY(.epoch = 5, .revision = 7, .base_revision = 6), FOG_GAP);
    ck_assert_int_eq(APPLY(.epoch = 6, .revision = 7, .base_revision = 5), FOG_GAP);
    ck_assert(fog_map_get_info(map)->coverage == 256 && fog_map_get_info(map)->revision == 5);
    fog_map_destroy(map);
}
END_TEST

START_TEST(a_lone_map_can_be_told_of_an_endorsed_key)
{
    struct fog_error error;
    struct realm realm = realm_create();
    struct fog_map *map = lone_map(&realm);
    struct fog_key key;
    memcpy(key.public_key, realm.keys[2].public_key, FOG_KEY_BYTES);
    memcpy(key.endorsement, realm.keys[1].endorsement, FOG_ENDORSEMENT_BYTES);
    ASSERT_FAILS(fog_map_trust(map, &key, &error), FOG_BAD_SIGNATURE, "endorsed");
    ck_assert_int_eq(APPLY(.epoch = 1, .key = 1), FOG_BAD_SIGNATURE);
    memcpy(key.public_key, realm.keys[1].public_key, FOG_KEY_BYTES);
    ASSERT_OK(fog_map_trust(map, &key, &error));
    ck_assert_int_eq(APPLY(.epoch = 1, .key = 1), FOG_OK);
    fog_map_destroy(map);
}
END_TEST

START_TEST(sparse_verification_skips_only_updates)
{
    struct realm realm = realm_create();
    struct fog_map *map = lone_map(&realm);
    map->verify_one_in = 3;
    ck_assert_int_eq(APPLY(.epoch = 1, .revision = 1), FOG_OK);
    ck_assert_int_eq(APPLY(.epoch = 2, .key = 2), FOG_BAD_SIGNATURE);
    ck_assert_int_eq(APPLY(.epoch = 1, .revision = 2, .base_revision = 1, .key = 2), FOG_OK);
    ck_assert_int_eq(APPLY(.epoch = 1, .revision = 3, .base_revision = 2, .key = 2),
                     FOG_BAD_SIGNATURE);
    fog_map_destroy(map);
}
END_TEST

START_TEST(a_gap_or_a_reconnect_asks_for_the_map_again)
{
    struct realm realm = realm_create();
    struct script script = script_start((struct fog_options){0});
    struct fog_map *map = subscribe(&script, &realm, 0);
    const uint32_t first = EXPECT(&script, SUBSCRIBE, subscribe)->id;
    SEND(first, .epoch = 1, .revision = 1, .key = 2);
    const struct fog_event *event = script_event(&script, FOG_EVENT_SNAPSHOT);
    ck_assert(event->map == map && !event->is_update && event->size == realm.encoded.size);
    ck_assert_mem_eq(event->data, realm.encoded.data, event->size);

    SEND(first, .epoch = 1, .revision = 5, .base_revision = 3);
    ck_assert_uint_eq(EXPECT(&script, UNSUBSCRIBE, unsubscribe)->id, first);
    const uint32_t second = EXPECT(&script, SUBSCRIBE, subscribe)->id;
    SEND(first, .epoch = 1, .revision = 6, .base_revision = 5);
    SEND(second, .epoch = 1, .revision = 7);
    script_event(&script, FOG_EVENT_SNAPSHOT);
    ck_assert_uint_eq(fog_map_get_info(map)->revision, 7);

    script_connect(&script, 0);
    SEND(EXPECT(&script, SUBSCRIBE, subscribe)->id, .epoch = 1, .revision = 8);
    fog_unsubscribe(script.client, map);
    ck_assert_uint_gt(EXPECT(&script, UNSUBSCRIBE, unsubscribe)->id, second);
    while ((event = fog_next_event(script.client)) != NULL) {
        ck_assert_ptr_null(event->map);
    }
    buffer_free(&realm.encoded);
    script_end(&script);
}
END_TEST

START_TEST(a_pinned_key_admits_its_successor_and_no_other)
{
    struct realm realm = realm_create();
    struct script script =
        script_start((struct fog_options){.keys = realm.keys[0].public_key, .key_count = 1});
    subscribe(&script, &realm, FOG_ONCE);
    SEND(EXPECT(&script, SUBSCRIBE, subscribe)->id, .epoch = 1, .key = 2);
    ck_assert_int_eq(script_event(&script, FOG_EVENT_MAP_REFUSED)->status, FOG_BAD_SIGNATURE);
    script_expect(&script, FOG__CLIENT_MESSAGE__BODY_UNSUBSCRIBE);
    ck_assert_ptr_null(script_hear(&script));

    script_wait(&script, 500);
    SEND(EXPECT(&script, SUBSCRIBE, subscribe)->id, .epoch = 1, .realm = "live");
    ck_assert_int_eq(script_event(&script, FOG_EVENT_MAP_REFUSED)->status, FOG_FORBIDDEN);
    script_connect(&script, 0);
    SEND(EXPECT(&script, SUBSCRIBE, subscribe)->id, .epoch = 1, .key = 1);
    script_event(&script, FOG_EVENT_SNAPSHOT);

    script_connect(&script, 0);
    ck_assert_ptr_null(script_hear(&script));
    buffer_free(&realm.encoded);
    script_end(&script);
}
END_TEST

START_TEST(local_reveals_are_shown_survive_updates_and_can_be_dropped)
{
    struct fog_error error;
    struct realm realm = realm_create();
    struct fog_map *map = lone_map(&realm);
    const struct fog_map_info *info = fog_map_get_info(map);
    ASSERT_FAILS(fog_map_reveal_all(map, &error), FOG_UNAVAILABLE, "first snapshot");
    ck_assert_int_eq(APPLY(.epoch = 1, .revision = 1, .fog = 55), FOG_OK);
    ASSERT_FAILS(fog_map_reveal(map, NAN, 0, 1, &error), FOG_INVALID, "finite");
    ASSERT_OK(fog_map_reveal(map, 50, 80, 10, &error));
    const uint64_t disc = info->coverage - 200 * 256;
    ck_assert(disc > 0 && info->signed_coverage == 200 * 256);

    ck_assert_int_eq(APPLY(.epoch = 1, .revision = 2, .base_revision = 1, .tile = 1), FOG_OK);
    ck_assert_uint_eq(info->coverage, 455 * 256 + disc);
    ck_assert(fog_map_is_discovered(map, 50, 80) && fog_map_is_discovered(map, 30, 21));
    fog_map_clear_dirty(map);
    ASSERT_OK(fog_map_reveal(map, 50, 80, 5, &error));
    ck_assert(!fog_map_dirty(map, NULL));

    fog_map_drop_reveals(map);
    struct fog_rect dirty;
    ck_assert(fog_map_dirty(map, &dirty) && dirty.x == 25 && dirty.width == 11);
    ck_assert(!fog_map_is_discovered(map, 50, 80) && info->coverage == 455 * 256);
    ASSERT_OK(fog_map_reveal_all(map, &error));
    ck_assert(info->explored_fraction == 1 && info->walked_coverage == 455 * 256);
    ck_assert_int_eq(APPLY(.epoch = 2, .revision = 1, .fog = 55), FOG_OK);
    ck_assert_uint_eq(info->coverage, 200 * 256);
    fog_map_destroy(map);
}
END_TEST

START_TEST(a_plain_map_gives_back_its_cells_and_takes_no_snapshot)
{
    struct fog_error error;
    struct realm realm = realm_create();
    struct random random = {5};
    for (int round = 0; round < 40; round++) {
        const struct fog_rect all = {0, 0, 1 + random_below(&random, 70),
                                     1 + random_below(&random, 70)};
        const struct fog_geometry geometry = {-5, 9, (float)all.width * 2, (float)all.depth * 2, 2};
        const size_t count = (size_t)all.width * all.depth;
        uint8_t cells[2][70 * 70];
        uint64_t coverage = 0;
        for (size_t i = 0; i < count; i++) {
            cells[0][i] = (uint8_t)random_below(&random, 256);
            coverage += 255U - cells[0][i];
        }
        struct fog_map *map;
        ASSERT_FAILS(fog_map_create_plain(&geometry, cells[0], count - 1, &map, &error),
                     FOG_INVALID, "do not fit");
        ASSERT_OK(fog_map_create_plain(&geometry, cells[0], count, &map, &error));
        ASSERT_OK(fog_map_reveal_all(map, &error));
        fog_map_drop_reveals(map);
        ASSERT_OK(fog_map_copy_cells(map, &all, cells[1], all.width, &error));
        ck_assert_mem_eq(cells[0], cells[1], count);
        ck_assert_uint_eq(fog_map_get_info(map)->coverage, coverage);
        ck_assert_uint_eq(fog_map_get_info(map)->signed_coverage, 0);
        ck_assert_int_eq(APPLY(.epoch = 1, .revision = 1), FOG_BAD_SIGNATURE);
        fog_map_destroy(map);
    }
}
END_TEST

TEST_MAIN(local_reveals_are_shown_survive_updates_and_can_be_dropped,
          a_plain_map_gives_back_its_cells_and_takes_no_snapshot,
          a_map_shows_the_lesser_fog_of_its_planes,
          an_update_dirties_its_cells_and_a_new_epoch_replaces_everything,
          whatever_is_forged_foreign_old_or_gapped_changes_nothing,
          a_lone_map_can_be_told_of_an_endorsed_key, sparse_verification_skips_only_updates,
          a_gap_or_a_reconnect_asks_for_the_map_again,
          a_pinned_key_admits_its_successor_and_no_other)
