/* Groups, landmarks, perks and the cartography commands, from the library to the real daemon. */
#include "system/client_peer.h"
#include "wire/fow.h"

#define UNTIL(game, condition)                                                                     \
    while (!(condition)) {                                                                         \
        await((game)->watcher, FOG_EVENT_SNAPSHOT);                                                \
    }

enum {
    ALICE = 1,
    BOB,
    PARTY = 50,
};

static const struct fog_ground field = {.scene = "field"};

/* An admin that reports, and a second client that keeps a mirror of Alice's map. */
struct game {
    struct test_daemon daemon;
    struct peer source;
    struct peer watcher;
    struct fog_map *map;
    const struct fog_map_info *info;
};

static struct game game_start(void)
{
    const char *landmarks = test_write("field.csv", "id,name,kind,x,z,tier,xp\n"
                                                    "mill,Old Mill,shop,50,0,,50\n"
                                                    "shrine,Shrine,,80,0,2,\n"
                                                    "well,Well,,50,200,,\n");
    struct game game = {.daemon = daemon_start(test_format(
                            FIELD_CONFIG "landmarks = %s\n[tier 2]\nnotes = 10\n"
                                         "[scene cave]\nwidth = 99\ndepth = 99\nmaps = instance\n",
                            landmarks))};
    game.source = open_peer(test_format("unix:%s", game.daemon.admin_socket),
                            (struct fog_options){.stream = "zone", .by = "Zoë"});
    game.watcher = open_peer(
        game.daemon.listen,
        (struct fog_options){
            .token = ask_for_token(&game.daemon, "{\"role\": \"player\", \"character\": \"1\"}")});
    game.map = subscribe(game.watcher, ALICE, 0);
    game.info = fog_map_get_info(game.map);
    return game;
}

static void game_end(struct game *game)
{
    ck_assert_uint_eq(game->source.info->refused, 0);
    close_peer(game->source);
    close_peer(game->watcher);
    daemon_stop(&game->daemon);
}

static void restart(struct game *game)
{
    daemon_stop(&game->daemon);
    daemon_restart(&game->daemon);
}

/* From x = 0 to 100. Rows are walked in rising order. */
static void walk(const struct game *game, int64_t character, int z)
{
    struct fog_error error;
    for (int x = 0; x <= 100; x += 10) {
        const struct fog_sample sample = {character, 100000 * z + 100 * x + 1, .x = (float)x,
                                          .z = (float)z};
        ASSERT_OK(fog_report(game->source.client, "field", 0, &sample, 1, &error));
    }
    flush(game->source);
}

static bool sees_row(const struct game *game, float z)
{
    return fog_map_is_discovered(game->map, 0, z) && fog_map_is_discovered(game->map, 100, z);
}

static const struct fog_landmark *find_landmark(const struct game *game, const char *id)
{
    const struct fog_landmark *landmark;
    for (size_t i = 0; (landmark = fog_map_get_landmark(game->map, i)) != NULL; i++) {
        if (strcmp(landmark->id, id) == 0) {
            break;
        }
    }
    return landmark;
}

/* The live mirror comes to what a fresh fetch gives, which is returned. */
static struct fog_map *catch_up(struct game *game)
{
    flush(game->source);
    struct fog_map *whole = subscribe(game->source, ALICE, FOG_ONCE);
    const struct fog_map_info *wanted = fog_map_get_info(whole);
    const struct fog_map_info *info = game->info;
    UNTIL(game, info->is_complete && info->coverage == wanted->coverage && info->xp == wanted->xp &&
                    info->group_count == wanted->group_count && info->tier == wanted->tier &&
                    info->landmark_count == wanted->landmark_count);
    if (wanted->coverage > 0) {
        assert_same_cells(game->map, whole);
    }
    return whole;
}

START_TEST(a_party_sees_a_newcomers_ground_and_a_leaver_keeps_it_or_not)
{
    struct fog_error error;
    struct game game = game_start();
    struct fog_client *client = game.source.client;
    walk(&game, ALICE, 0);
    walk(&game, BOB, 100);
    ASSERT_OK(fog_join_group(client, ALICE, PARTY, &error));
    catch_up(&game);
    const uint64_t alone = game.info->coverage;
    ck_assert(game.info->groups[0] == PARTY && !sees_row(&game, 100));

    ASSERT_OK(fog_join_group(client, BOB, PARTY, &error));
    flush(game.source);
    UNTIL(&game, sees_row(&game, 100));
    walk(&game, BOB, 200);
    catch_up(&game);
    ck_assert(sees_row(&game, 200) && !find_landmark(&game, "well")->is_found);
    ck_assert_uint_eq(game.info->walked_coverage, alone);
    const uint64_t together = game.info->coverage;

    fog_map_clear_dirty(game.map);
    ASSERT_OK(fog_leave_group(client, ALICE, PARTY, false, &error));
    catch_up(&game);
    ck_assert(game.info->coverage == alone && fog_map_dirty(game.map, NULL));
    ck_assert_ptr_null(find_landmark(&game, "well"));

    ASSERT_OK(fog_join_group(client, ALICE, PARTY, &error));
    ASSERT_OK(fog_leave_group(client, ALICE, PARTY, true, &error));
    catch_up(&game);
    ck_assert(game.info->coverage == together && game.info->group_count == 0);
    game_end(&game);
}
END_TEST

START_TEST(landmarks_appear_with_their_ground_and_perks_with_their_tier)
{
    struct fog_error error;
    struct game game = game_start();
    ck_assert(game.info->landmark_count == 0 && game.info->perk_count == 0);
    ASSERT_OK(fog_set_multiplier(game.source.client, ALICE, 2, &error));
    walk(&game, ALICE, 0);
    catch_up(&game);
    const struct fog_landmark *mill = find_landmark(&game, "mill");
    ck_assert(game.info->landmark_count == 1 && mill->is_found && mill->x == 50);
    ck_assert(strcmp(mill->name, "Old Mill") == 0 && strcmp(mill->kind, "shop") == 0);

    ASSERT_OK(fog_set_tier(game.source.client, ALICE, 2, &error));
    catch_up(&game);
    ck_assert_str_eq(fog_map_find_perk(game.map, "notes"), "10");
    ck_assert(!find_landmark(&game, "shrine")->is_found);
    ASSERT_OK(fog_set_tier(game.source.client, ALICE, -1, &error));
    catch_up(&game);
    ck_assert(game.info->perk_count == 0 && game.info->landmark_count == 1);

    ASSERT_OK(fog_follow(game.source.client, NULL, &error));
    const struct fog_award *award;
    do {
        award = await(game.source, FOG_EVENT_AWARD)->award;
    } while (strcmp(award->kind, "landmark") != 0);
    ck_assert(strcmp(award->subject, "mill") == 0 && award->xp == 100);
    game_end(&game);
}
END_TEST

static struct buffer fetch_signed(const struct game *game)
{
    struct fog_error error;
    struct fog_map *map;
    const struct fog_map_options options = {
        .size = sizeof options, .character = ALICE, .scene = "field", .flags = FOG_ONCE};
    ASSERT_OK(fog_subscribe(game->source.client, &options, &map, &error));
    const struct fog_event *event;
    do {
        event = await(game->source, FOG_EVENT_SNAPSHOT);
    } while (event->map != map);
    struct buffer kept = {0};
    buffer_append(&kept, event->data, event->size);
    return kept;
}

START_TEST(a_reset_reaches_a_live_mirror_and_only_a_restore_undoes_it)
{
    struct fog_error error;
    struct game game = game_start();
    struct fog_client *client = game.source.client;
    walk(&game, ALICE, 0);
    catch_up(&game);
    const uint64_t walked = game.info->coverage;
    struct buffer old = fetch_signed(&game);

    ASSERT_OK(fog_reset(client, FOG_CHARACTER, ALICE, &field, true, &error));
    catch_up(&game);
    ck_assert(game.info->coverage == 0 && game.info->xp == 0 && game.info->landmark_count == 0);
    ASSERT_FAILS(fog_map_apply(game.map, old.data, old.size, &error), FOG_STALE, "older");

    ASSERT_OK(fog_restore(client, old.data, old.size, 0, &error));
    catch_up(&game);
    ck_assert_uint_eq(game.info->walked_coverage, walked);
    ASSERT_OK(fog_erase(client, ALICE, &error));
    catch_up(&game);
    ck_assert_uint_eq(game.info->coverage, 0);
    ck_assert_ptr_nonnull(strstr(admin_call(&game.daemon, "audit", NULL), "Zoë"));
    buffer_free(&old);

    /* Nothing is held on her now, and yet her next map must not look older than the last. */
    restart(&game);
    walk(&game, ALICE, 100);
    UNTIL(&game, sees_row(&game, 100));
    game_end(&game);
}
END_TEST

static void clear_first_row(void *context, uint32_t z, uint8_t *cells)
{
    (void)context;
    memset(cells, z == 0 ? CELL_EXPLORED : CELL_UNEXPLORED, SIDE_CELLS);
}

START_TEST(commands_that_span_a_crash_are_each_made_once)
{
    struct fog_error error;
    struct game game = game_start();
    struct fog_client *client = game.source.client;
    struct buffer file = {0};
    const struct fow fow = {ALICE, "field", {-300, -300, 600, 600, 4, SIDE_CELLS, SIDE_CELLS}, {0}};
    ASSERT_OK(fow_write(&fow, clear_first_row, NULL, &file, &error));
    const struct fog_ground square = {"field", .shape = FOG_RECT, .width = 40, .depth = 40};
    walk(&game, ALICE, 0);

    /* Were the copy made again, it would take all that Bob is given after it. */
    ASSERT_OK(fog_reset(client, FOG_EVERYONE, 0, &field, true, &error));
    ASSERT_OK(fog_grant(client, FOG_CHARACTER, BOB, &square, &error));
    ASSERT_OK(fog_copy(client, ALICE, BOB, &field, &error));
    ASSERT_OK(fog_grant(client, FOG_CHARACTER, BOB, &field, &error));
    ASSERT_OK(fog_import(client, ALICE, 0, file.data, file.size, &error));
    buffer_free(&file);
    fog_socket_poll(game.source.socket, 0, NULL);
    admin_call(&game.daemon, "status", NULL);
    daemon_kill(&game.daemon);
    daemon_restart(&game.daemon);

    catch_up(&game);
    ck_assert_uint_eq(game.info->coverage, 255 * (10 * 10 + SIDE_CELLS));
    ck_assert(game.info->walked_coverage == 0 && game.info->xp == 0);
    game_end(&game);
}
END_TEST

START_TEST(a_groups_map_of_an_instance_ends_with_the_instance)
{
    struct fog_error error;
    struct game game = game_start();
    struct fog_client *client = game.source.client;
    struct fog_map *map;
    const struct fog_map_options options = {
        .size = sizeof options, .group = PARTY, .scene = "cave", .instance = 9};
    ASSERT_OK(
        fog_grant(client, FOG_GROUP, PARTY, &(struct fog_ground){"cave", .instance = 9}, &error));
    ASSERT_OK(fog_subscribe(client, &options, &map, &error));
    const struct fog_map_info *info = fog_map_get_info(map);
    while (info->explored_fraction < 1) {
        await(game.source, FOG_EVENT_SNAPSHOT);
    }
    ck_assert(info->group == PARTY && info->instance == 9 && info->is_complete);
    ASSERT_OK(fog_close_instance(client, "cave", 9, &error));
    while (info->coverage > 0) {
        await(game.source, FOG_EVENT_SNAPSHOT);
    }
    const uint64_t epoch = info->epoch;
    restart(&game);
    await(game.source, FOG_EVENT_CONNECTED);
    await(game.source, FOG_EVENT_SNAPSHOT);
    ck_assert(info->epoch >= epoch && info->coverage == 0);
    game_end(&game);
}
END_TEST

TEST_MAIN(a_party_sees_a_newcomers_ground_and_a_leaver_keeps_it_or_not,
          landmarks_appear_with_their_ground_and_perks_with_their_tier,
          a_reset_reaches_a_live_mirror_and_only_a_restore_undoes_it,
          commands_that_span_a_crash_are_each_made_once,
          a_groups_map_of_an_instance_ends_with_the_instance)
