/* A game server that carries on while its daemon is away, and that relays what the daemon signs. */
#include <inttypes.h>
#include <math.h>

#include "base/buffer.h"
#include "system/client_peer.h"

enum {
    CHARACTERS = 100,
    STEP_MS = 200,
    CALM_STEPS = 25,
    OUTAGE_STEPS = 60000 / STEP_MS,
};

/* Each character follows a curve of its own, and now and then leaves or is teleported. */
static void report_step(struct peer source, int step)
{
    struct fog_error error;
    struct fog_sample samples[CHARACTERS];
    for (int i = 0; i < CHARACTERS; i++) {
        const float angle = (float)step / 150 + (float)i;
        samples[i] = (struct fog_sample){.character = i + 1,
                                         .time_ms = 1000 + step * STEP_MS,
                                         .x = (float)(100 + i) * cosf(angle),
                                         .z = 120 * sinf(2 * angle),
                                         .flags = (step + i) % 97 == 0 ? FOG_TELEPORTED : 0};
    }
    ASSERT_OK(fog_report(source.client, "field", 0, samples, CHARACTERS, &error));
    ASSERT_OK(fog_leave(source.client, 1 + step % CHARACTERS, &error));
    ASSERT_OK(fog_socket_poll(source.socket, 0, &error));
}

/* Every award but for its cursor, in order. */
static struct buffer read_ledger(struct peer peer)
{
    struct fog_error error;
    struct buffer ledger = {0};
    ASSERT_OK(fog_follow(peer.client, NULL, &error));
    const struct fog_event *event;
    while ((event = next_event(peer))->type != FOG_EVENT_CAUGHT_UP) {
        const struct fog_award *award = event->award;
        if (award != NULL) {
            const char *row =
                test_format("%s %" PRId64 " %" PRId64 " %" PRId64 " %a %a\n", award->id,
                            award->character, award->total_xp, award->time_ms, award->x, award->z);
            buffer_append(&ledger, row, strlen(row));
        }
    }
    return ledger;
}

static void assert_same_worlds(struct peer a, struct peer b)
{
    for (int character = 1; character <= CHARACTERS; character++) {
        assert_same_cells(subscribe(a, character, FOG_ONCE), subscribe(b, character, FOG_ONCE));
    }
    struct buffer ledgers[] = {read_ledger(a), read_ledger(b)};
    ck_assert_uint_gt(ledgers[0].size, 10000);
    ck_assert_uint_eq(ledgers[0].size, ledgers[1].size);
    ck_assert(memcmp(ledgers[0].data, ledgers[1].data, ledgers[0].size) == 0);
    buffer_free(&ledgers[0]);
    buffer_free(&ledgers[1]);
}

static void pass_real_time(struct peer undisturbed, struct peer survivor)
{
    struct fog_error error;
    for (const int64_t until_ms = fog_now_ms() + STEP_MS; fog_now_ms() < until_ms;) {
        ASSERT_OK(fog_socket_poll(undisturbed.socket, 0, &error));
        ASSERT_OK(fog_socket_poll(survivor.socket, 20, &error));
    }
}

START_TEST(a_source_that_outlives_a_minutes_outage_ends_with_the_same_maps_and_ledger)
{
    struct test_daemon calm = daemon_start(FIELD_CONFIG);
    struct test_daemon failing = daemon_start(FIELD_CONFIG);
    const struct peer undisturbed = open_source(&calm, "zone");
    const struct peer survivor = open_source(&failing, "zone");
    await(undisturbed, FOG_EVENT_CONNECTED);
    await(survivor, FOG_EVENT_CONNECTED);
    for (int step = 0; step < 2 * CALM_STEPS + OUTAGE_STEPS; step++) {
        if (step == CALM_STEPS) {
            daemon_kill(&failing);
        } else if (step == CALM_STEPS + OUTAGE_STEPS) {
            ck_assert_uint_ge(survivor.info->queued, OUTAGE_STEPS * CHARACTERS);
            daemon_restart(&failing);
        }
        report_step(undisturbed, step);
        report_step(survivor, step);
        if (getenv("FOG_REAL_OUTAGE") != NULL) {
            pass_real_time(undisturbed, survivor);
        }
    }
    flush(undisturbed);
    flush(survivor);
    ck_assert(survivor.info->lost + survivor.info->refused + survivor.info->thinned == 0);
    assert_same_worlds(undisturbed, survivor);
    close_peer(undisturbed);
    close_peer(survivor);
    daemon_stop(&calm);
    daemon_stop(&failing);
}
END_TEST

static struct fog_map *keyed_map(const uint8_t *key, int64_t character)
{
    struct fog_error error;
    struct fog_map *map;
    const struct fog_map_options options = {.size = sizeof options,
                                            .character = character,
                                            .scene = "field",
                                            .keys = key,
                                            .key_count = 1};
    ASSERT_OK(fog_map_create(&options, &map, &error));
    return map;
}

/* The game's own netcode: it keeps only the bytes. */
static struct buffer relay_next(struct peer server)
{
    struct buffer packet = {0};
    const struct fog_event *event = await(server, FOG_EVENT_SNAPSHOT);
    buffer_append(&packet, event->data, event->size);
    return packet;
}

START_TEST(relayed_snapshots_verify_and_a_relay_can_alter_nothing)
{
    struct fog_error error;
    struct test_daemon daemon = daemon_start(FIELD_CONFIG);
    const struct peer source = open_source(&daemon, "zone");
    const struct peer server = open_source(&daemon, NULL);
    struct fog_map *mirror;
    const struct fog_map_options wanted = {.size = sizeof wanted, .character = 3, .scene = "field"};
    ASSERT_OK(fog_subscribe(server.client, &wanted, &mirror, &error));
    struct buffer packets[4] = {relay_next(server)};
    for (int i = 1; i < 4; i++) {
        const struct fog_sample sample = {.character = 3, .time_ms = i, .x = (float)(60 * i)};
        ASSERT_OK(fog_report(source.client, "field", 0, &sample, 1, &error));
        flush(source);
        packets[i] = relay_next(server);
    }
    struct fog_map *players = keyed_map(server.info->keys[0].public_key, 3);
    struct fog_map *anothers = keyed_map(server.info->keys[0].public_key, 4);
#define APPLY(map, i) fog_map_apply(map, packets[i].data, packets[i].size, &error)
    ck_assert_int_eq(APPLY(anothers, 0), FOG_FORBIDDEN);
    ASSERT_OK(APPLY(players, 0));
    ck_assert_int_eq(APPLY(players, 2), FOG_GAP);
    for (int i = 1; i < 4; i++) {
        packets[i].data[packets[i].size / 2] ^= 1;
        ck_assert_int_eq(APPLY(players, i), FOG_BAD_SIGNATURE);
        packets[i].data[packets[i].size / 2] ^= 1;
        ASSERT_OK(APPLY(players, i));
    }
    ck_assert_int_eq(APPLY(players, 1), FOG_STALE);
    assert_same_cells(players, mirror);
    for (int i = 0; i < 4; i++) {
        buffer_free(&packets[i]);
    }
    fog_map_destroy(players);
    fog_map_destroy(anothers);
    close_peer(source);
    close_peer(server);
    daemon_stop(&daemon);
}
END_TEST

TEST_MAIN(a_source_that_outlives_a_minutes_outage_ends_with_the_same_maps_and_ledger,
          relayed_snapshots_verify_and_a_relay_can_alter_nothing)
