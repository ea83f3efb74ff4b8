/* The protocol over WebSocket, plain and with TLS, and back-pressure at every entrance. */
#include <poll.h>

#include "support/http.h"
#include "support/test.h"
#include "support/tunnel.h"
#include "wire/frame.h"

#define SCENE "[scene land]\nwidth = 16000\ndepth = 16000\ncell_size = 4\n"

static struct test_daemon start(const char *settings)
{
    tunnel_make_certificate("site", "ec", 30);
    return daemon_start(test_format(ALL_ENTRANCES "%s" SCENE, settings));
}

static double count_network_peers(const struct test_daemon *daemon)
{
    return http_metric(http_scrape(http_address(daemon)), "fogd_network_peers");
}

START_TEST(frames_of_any_size_travel_in_messages_cut_anywhere)
{
    static struct peer_sample samples[LIMIT_BATCH_SAMPLES];
    struct test_daemon daemon = start("");
    const char *token = peer_token(&daemon, "source", NULL);
    for (enum entrance entrance = ENTRANCE_HTTP; entrance < ENTRANCE_COUNT; entrance++) {
        struct peer *source =
            tunnel_open(&daemon, entrance, token, test_format("%d", entrance))->peer;
        for (int batch = 0; batch < 6; batch++) {
            const size_t count = batch % 2 ? COUNT_OF(samples) : 1;
            for (size_t i = 0; i < count; i++) {
                samples[i] = (struct peer_sample){.character = entrance, .x = 100, .z = 100};
            }
            peer_report(source, "land", 0, samples, count);
        }
        peer_await_acks(source);
        ck_assert_int_eq(peer_fog_at(source, entrance, "land", 100, 100), 0);
        ck_assert_int_eq(peer_count(source, "samples"),
                         (int64_t)entrance * 3 * (LIMIT_BATCH_SAMPLES + 1));
    }
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_text_message_is_refused_in_words)
{
    struct test_daemon daemon = start("");
    for (enum entrance entrance = ENTRANCE_HTTP; entrance < ENTRANCE_COUNT; entrance++) {
        struct tunnel *tunnel = tunnel_connect(tunnel_address(&daemon, entrance), entrance);
        tunnel->sends_text = true;
        peer_send_bytes(tunnel->peer, "{}", 2);
        peer_expect_goodbye(tunnel->peer, FOG_INVALID, "binary messages");
        ck_assert_int_eq(tunnel->close_status, 1003);
    }
    daemon_stop(&daemon);
}
END_TEST

START_TEST(the_goodbye_comes_before_the_close_even_with_input_unread)
{
    static const char more[1 << 20];
    struct test_daemon daemon = start("");
    for (enum entrance entrance = ENTRANCE_HTTP; entrance < ENTRANCE_COUNT; entrance++) {
        struct tunnel *tunnel = tunnel_connect(tunnel_address(&daemon, entrance), entrance);
        peer_hello(tunnel->peer, "not.a.token", NULL, 0);
        peer_send_bytes(tunnel->peer, more, sizeof more);
        peer_expect_goodbye(tunnel->peer, FOG_BAD_TOKEN, "token");
        ck_assert_int_eq(tunnel->close_status, 1000);
    }
    const char *token = peer_token(&daemon, "source", NULL);
    struct peer *plain = tunnel_open(&daemon, ENTRANCE_HTTP, token, NULL)->peer;
    struct peer *secure = tunnel_open(&daemon, ENTRANCE_HTTPS, token, NULL)->peer;
    daemon_stop(&daemon);
    peer_expect_goodbye(plain, FOG_UNAVAILABLE, "stopping");
    peer_expect_goodbye(secure, FOG_UNAVAILABLE, "stopping");
}
END_TEST

START_TEST(a_websocket_holds_one_of_max_peers_and_what_it_sent_outlives_its_close)
{
    struct test_daemon daemon = start("max_peers = 1\n");
    const char *token = peer_token(&daemon, "source", NULL);
    struct peer *admin = peer_open(&daemon, NULL, NULL);
    for (enum entrance entrance = ENTRANCE_HTTP; entrance < ENTRANCE_COUNT; entrance++) {
        struct peer *source =
            tunnel_open(&daemon, entrance, token, test_format("%d", entrance))->peer;
        ck_assert_double_eq(count_network_peers(&daemon), 1);
        for (enum entrance other = 0; other < ENTRANCE_COUNT; other++) {
            peer_expect_goodbye(tunnel_connect(tunnel_address(&daemon, other), other)->peer,
                                FOG_UNAVAILABLE, "limit of 1 connections");
        }
        peer_report(source, "land", 0, &(struct peer_sample){.character = entrance, .x = 9, .z = 9},
                    1);
        peer_close(source);
        WAIT_UNTIL(count_network_peers(&daemon) == 0);
        ck_assert_int_eq(peer_fog_at(admin, entrance, "land", 9, 9), 0);
    }
    daemon_stop(&daemon);
}
END_TEST

/* Asks for the status until the daemon takes no more. Returns how many whole calls it sent. */
static size_t ask_until_stalled(struct peer *peer)
{
    Fog__Call call = FOG__CALL__INIT;
    call.name = "status";
    call.arguments = test_format("{%2000s}", "");
    Fog__ClientMessage message = FOG__CLIENT_MESSAGE__INIT;
    message.body_case = FOG__CLIENT_MESSAGE__BODY_CALL;
    message.call = &call;
    struct buffer frame = {0};
    frame_write(&frame, &message.base);
    size_t total = 0;
    while (poll(&(struct pollfd){peer->socket, POLLOUT, 0}, 1, 500) == 1) {
        const size_t at = total % frame.size;
        const ssize_t sent = send(peer->socket, frame.data + at, frame.size - at, MSG_DONTWAIT);
        ck_assert(sent > 0 && (total += (size_t)sent) < 256 << 20);
    }
    const size_t calls = total / frame.size;
    buffer_free(&frame);
    return calls;
}

START_TEST(a_peer_that_asks_and_never_reads_is_paused_and_loses_nothing)
{
    struct test_daemon daemon = start("");
    const char *token = peer_token(&daemon, "support", NULL);
    for (enum entrance entrance = ENTRANCE_HTTP; entrance < ENTRANCE_COUNT; entrance++) {
        struct peer *peer = tunnel_open(&daemon, entrance, token, NULL)->peer;
        const size_t calls = ask_until_stalled(peer);
        peer_ping(tunnel_open(&daemon, entrance, token, NULL)->peer);
        for (size_t i = 0; i < calls; i++) {
            ck_assert_ptr_null(PEER_EXPECT(peer, ANSWER)->answer->error);
        }
    }
    /* Paused both ways, it must not hold up a stop either. */
    ask_until_stalled(tunnel_open(&daemon, ENTRANCE_HTTPS, token, NULL)->peer);
    daemon_stop(&daemon);
}
END_TEST

/* Merges a chain of updates until the scene is wholly explored. Returns how many that took. */
static int read_until_explored(struct peer *peer, const struct snapshot *first)
{
    const struct geometry *geometry = &first->geometry;
    struct grid *grid = grid_create(geometry);
    int count = 0;
    for (uint64_t revision = first->revision;
         grid_coverage(grid) < UINT64_C(255) * geometry->cells_x * geometry->cells_z; count++) {
        struct snapshot update;
        peer_read_snapshot(peer, &update);
        ck_assert(update.is_update && update.base_revision == revision);
        ck_assert(tiles_merge(&update.planes[PLANE_WALKED], grid, 1, &(struct cell_rect){0}) ==
                  FOG_OK);
        revision = update.revision;
        snapshot_free(&update);
    }
    grid_destroy(grid);
    return count;
}

START_TEST(slow_readers_of_a_fully_walked_scene_get_coalesced_updates_and_hold_nobody_up)
{
    enum {
        SIDE_STEPS = 18,
        STEPS = SIDE_STEPS * SIDE_STEPS
    };
    struct test_daemon daemon = start("");
    const char *token = peer_token(&daemon, "player", "\"character\": 1");
    struct peer *source = peer_open(&daemon, NULL, "zone");
    struct tunnel *tunnels[ENTRANCE_COUNT + 1]; /* The last is the only one that keeps up. */
    struct snapshot empty = {0};
    for (size_t i = 0; i < COUNT_OF(tunnels); i++) {
        tunnels[i] = tunnel_open(&daemon, MIN_OF(i, ENTRANCE_HTTPS), token, NULL);
        peer_subscribe(tunnels[i]->peer, 1, 1, "land");
        snapshot_free(&empty);
        peer_read_snapshot(tunnels[i]->peer, &empty);
    }
    struct peer *keen = tunnels[ENTRANCE_COUNT]->peer;
    for (int step = 0; step < STEPS; step++) {
        const int row = step / SIDE_STEPS;
        peer_step(source, "land",
                  (struct peer_sample){.character = 1,
                                       .x = 440 + 890 * (float)(step % SIDE_STEPS),
                                       .z = 440 + 890 * (float)row,
                                       .radius = 4 * LIMIT_RADIUS_CELLS});
        while (!PEER_EXPECT(keen, SNAPSHOT)->snapshot->last) {
        }
    }
    for (enum entrance entrance = 0; entrance < ENTRANCE_COUNT; entrance++) {
        const int updates = read_until_explored(tunnels[entrance]->peer, &empty);
        ck_assert_int_lt(updates, STEPS / 4);
        ck_assert_uint_le(tunnels[entrance]->largest_message, 16 << 10);
    }
    snapshot_free(&empty);
    daemon_stop(&daemon);
}
END_TEST

TEST_MAIN(frames_of_any_size_travel_in_messages_cut_anywhere, a_text_message_is_refused_in_words,
          the_goodbye_comes_before_the_close_even_with_input_unread,
          a_websocket_holds_one_of_max_peers_and_what_it_sent_outlives_its_close,
          a_peer_that_asks_and_never_reads_is_paused_and_loses_nothing,
          slow_readers_of_a_fully_walked_scene_get_coalesced_updates_and_hold_nobody_up)
