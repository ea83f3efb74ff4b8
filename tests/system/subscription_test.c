/* What the daemon pushes: maps to their subscribers, and the ledger to its followers. */
#include "base/random.h"
#include "support/peer.h"
#include "support/test.h"

#define SCENES                                                                                     \
    "[scene land]\nwidth = 3000\ndepth = 3000\ncell_size = 1\n"                                    \
    "[scene mine]\nwidth = 1000\ndepth = 1000\naward_area = 1\naward_xp = 1\n"

/* A subscriber's copy of character 1's map of "land". */
struct copy {
    struct geometry geometry;
    struct grid *grid;
    uint64_t revision;
    int64_t xp;
};

/* Takes the next snapshot, which must build on the copy. Returns how many tiles it had. */
static size_t take(struct peer *peer, struct copy *copy)
{
    struct snapshot next;
    ck_assert_uint_eq(peer_read_snapshot(peer, &next), 1);
    ck_assert(next.is_update == (copy->grid != NULL));
    ck_assert_uint_eq(next.base_revision, copy->revision);
    if (copy->grid == NULL) {
        copy->geometry = next.geometry;
        copy->grid = grid_create(&copy->geometry);
    }
    const struct tiles *tiles = &next.planes[PLANE_WALKED];
    ck_assert(tiles_merge(tiles, copy->grid, 1, &(struct cell_rect){0}) == FOG_OK);
    const size_t count = tiles->numbers.count;
    copy->revision = next.revision;
    copy->xp = next.xp;
    snapshot_free(&next);
    return count;
}

/* Returns how many snapshots it took for the copy to equal the daemon's map. */
static int catch_up(struct peer *watcher, struct copy *copy, struct peer *source)
{
    const json_t *shown = peer_call(source, "show", "{\"character\": 1}");
    const int64_t coverage =
        member_integer(json_array_get(json_object_get(shown, "scenes"), 0), "coverage");
    int count = 0;
    for (; copy->grid == NULL || (int64_t)grid_coverage(copy->grid) != coverage; count++) {
        take(watcher, copy);
    }
    ck_assert_int_eq(copy->xp, member_integer(shown, "xp"));
    return count;
}

static struct peer_sample anywhere(struct random *random)
{
    return (struct peer_sample){.character = 1,
                                .x = random_between(random, 0, 3000),
                                .z = random_between(random, 0, 3000),
                                .radius = random_between(random, 9, 13)};
}

/* Scattered discs, whose soft edges deflate to more than a frame. */
static void speckle(struct peer *source, struct random *random)
{
    static struct peer_sample samples[10000];
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        samples[i] = anywhere(random);
    }
    peer_report(source, "land", 0, samples, COUNT_OF(samples));
    peer_await_acks(source);
}

START_TEST(updates_chain_from_a_whole_snapshot_until_unsubscribed)
{
    struct random random = {1};
    struct copy copy = {0};
    struct test_daemon daemon = daemon_start(SCENES);
    struct peer *source = peer_open(&daemon, NULL, "zone");
    struct peer *player =
        peer_open(&daemon, peer_token(&daemon, "player", "\"character\": 1"), NULL);
    peer_subscribe(player, 1, 1, "land");
    ck_assert_uint_eq(take(player, &copy), 0);
    for (int i = 0; i < 30; i++) {
        peer_step(source, "land", anywhere(&random));
        ck_assert_uint_le(take(player, &copy), 9);
        ck_assert_int_eq(catch_up(player, &copy, source), 0);
    }

    const struct copy before = copy;
    peer_step(source, "mine", (struct peer_sample){.character = 1, .x = 50, .z = 50});
    ck_assert_uint_eq(take(player, &copy), 0);
    ck_assert_uint_eq(copy.revision, before.revision);
    ck_assert_int_gt(copy.xp, before.xp);

    PEER_SEND(player, Unsubscribe, unsubscribe, UNSUBSCRIBE, .id = 1);
    peer_ping(player);
    const int64_t revision = (int64_t)copy.revision;
    peer_step(source, "land", anywhere(&random));
    grid_destroy(copy.grid);
    copy = (struct copy){0};
    peer_subscribe(player, 1, 1, "land");
    ck_assert_int_eq(catch_up(player, &copy, source), 1);
    ck_assert_int_gt((int64_t)copy.revision, revision);
    grid_destroy(copy.grid);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_snapshot_may_be_larger_than_a_frame)
{
    struct copy copy = {0};
    struct test_daemon daemon = daemon_start(SCENES);
    struct peer *source = peer_open(&daemon, NULL, "zone");
    speckle(source, &(struct random){2});
    struct peer *watcher = peer_open(&daemon, peer_token(&daemon, "support", NULL), NULL);
    peer_subscribe(watcher, 1, 1, "land");
    size_t size = 0;
    for (bool is_last = false; !is_last;) {
        const Fog__SnapshotPiece *piece = PEER_EXPECT(watcher, SNAPSHOT)->snapshot;
        size += piece->data.len;
        is_last = piece->last;
    }
    ck_assert_uint_gt(size, LIMIT_FRAME_BYTES);

    peer_subscribe(watcher, 1, 1, "land");
    ck_assert_int_eq(catch_up(watcher, &copy, source), 1);
    grid_destroy(copy.grid);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_peer_that_does_not_read_holds_nobody_up_and_then_gets_one_update)
{
    struct random random = {3};
    struct copy idle_copy = {0};
    struct copy keen_copy = {0};
    struct test_daemon daemon = daemon_start(SCENES);
    struct peer *source = peer_open(&daemon, NULL, "zone");
    speckle(source, &random);
    struct peer *idle = peer_open(&daemon, NULL, NULL);
    struct peer *keen = peer_open(&daemon, NULL, NULL);
    peer_subscribe(idle, 1, 1, "land");
    peer_subscribe(keen, 1, 1, "land");
    take(keen, &keen_copy);
    for (int i = 0; i < 100; i++) {
        peer_step(source, "land", anywhere(&random));
        catch_up(keen, &keen_copy, source);
    }
    ck_assert_int_eq(catch_up(idle, &idle_copy, source), 2);
    grid_destroy(idle_copy.grid);
    grid_destroy(keen_copy.grid);
    daemon_stop(&daemon);
}
END_TEST

/* In "mine" each award is 1 XP, so the totals count them. Returns the cursor at `last_xp`. */
static const char *read_awards(struct peer *peer, int64_t after_xp, int64_t last_xp)
{
    for (int64_t xp = after_xp;;) {
        const Fog__Awards *page = PEER_EXPECT(peer, AWARDS)->awards;
        for (size_t i = 0; i < page->n_awards; i++) {
            ck_assert_int_eq(page->awards[i]->total_xp, ++xp);
            if (xp == last_xp) {
                return test_format("%s", page->awards[i]->cursor);
            }
        }
    }
}

static int64_t dig(struct peer *source, float x)
{
    peer_step(source, "mine", (struct peer_sample){.character = 1, .x = x, .z = 99, .radius = 40});
    return member_integer(peer_call(source, "show", "{\"character\": 1}"), "xp");
}

START_TEST(the_ledger_is_followed_from_a_cursor_across_pages_and_restarts)
{
    struct test_daemon daemon = daemon_start(SCENES);
    const char *token = peer_token(&daemon, "ledger", NULL);
    const int64_t first_xp = dig(peer_open(&daemon, NULL, "zone"), 100);
    ck_assert_int_gt(first_xp, 3000);
    struct peer *follower = peer_open(&daemon, token, NULL);
    peer_follow(follower, "");
    const char *cursor = read_awards(follower, 0, 1234);
    daemon_kill(&daemon);
    daemon.listen = "127.0.0.1:0";
    daemon_restart(&daemon);

    follower = peer_open(&daemon, token, NULL);
    peer_follow(follower, cursor);
    cursor = read_awards(follower, 1234, first_xp);
    struct peer *newcomer = peer_open(&daemon, token, NULL);
    peer_follow(newcomer, "now");
    const Fog__Awards *page = PEER_EXPECT(newcomer, AWARDS)->awards;
    ck_assert(page->n_awards == 0 && page->caught_up);
    ck_assert_str_eq(page->cursor, cursor);

    const int64_t last_xp = dig(peer_open(&daemon, NULL, "zone"), 300);
    read_awards(follower, first_xp, last_xp);
    read_awards(newcomer, first_xp, last_xp);
    daemon_stop(&daemon);
}
END_TEST

TEST_MAIN(updates_chain_from_a_whole_snapshot_until_unsubscribed,
          a_snapshot_may_be_larger_than_a_frame,
          a_peer_that_does_not_read_holds_nobody_up_and_then_gets_one_update,
          the_ledger_is_followed_from_a_cursor_across_pages_and_restarts)
