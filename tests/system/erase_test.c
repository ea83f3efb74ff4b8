/* Erasing a character. */
#include "system/valley.h"

enum {
    GONE = 987654321, /* A number that nothing else in the database comes to. */
    OTHER = 2,
};

/* Looks in every column of every table, so that a new table cannot be overlooked. */
static int64_t count_mentions(const struct valley *valley)
{
    struct database database;
    struct fog_error error;
    ASSERT_OK(database_open(&database, test_format("%s/fog.db", valley->daemon.data), DATABASE_READ,
                            &error));
    struct query columns = database_query(
        &database, "SELECT t.name, c.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c"
                   " WHERE t.type = 'table' AND t.name != 'audit'");
    const char *sql = "SELECT (SELECT count(*) FROM block WHERE id >> 25 NOT IN"
                      " (SELECT id FROM map))";
    while (query_next(&columns)) {
        const char *table = query_text(&columns);
        sql = test_format("%s + (SELECT count(*) FROM \"%s\" WHERE \"%s\" = %d)", sql, table,
                          query_text(&columns), GONE);
    }
    ASSERT_OK(database_end(&database, &error));
    database_close(&database);
    return valley_ask(valley, sql);
}

static void live_a_full_life(struct valley *valley)
{
    send_join_group(valley->peer, GONE, 7);
    send_set_tier(valley->peer, GONE, 3);
    valley_walk(valley, GONE);
    send_grant(valley->peer, WHOM(.character = GONE),
               GROUND("valley", .x = 200, .z = 300, .radius = 30));
    valley_walk(valley, OTHER);
    valley_walk_in(valley, GONE, GROUND("dungeon", .instance = 5, .z = 100), 0);
    ck_assert_int_gt(count_mentions(valley), 10);
}

static void expect_unknown(struct valley *valley)
{
    peer_await_acks(valley->peer);
    const char *arguments = test_format("{\"character\": \"%d\"}", GONE);
    peer_check_error(peer_try_call(valley->peer, "show", arguments)->error, FOG_NOT_FOUND, "");
}

START_TEST(no_table_mentions_an_erased_character_whether_online_or_not)
{
    for (int is_offline = 0; is_offline < 2; is_offline++) {
        struct valley valley = valley_start(ROOMY);
        live_a_full_life(&valley);
        const int64_t xp = valley_xp(&valley, OTHER);
        if (is_offline) {
            daemon_stop(&valley.daemon);
            valley_reconnect(&valley);
        }
        send_erase(valley.peer, GONE);
        expect_unknown(&valley);
        WAIT_UNTIL(valley_ask(&valley, "SELECT count(*) FROM journal") == 0);
        ck_assert_int_eq(count_mentions(&valley), 0);
        ck_assert_int_eq(valley_ask(&valley, "SELECT count(*) FROM first WHERE character = -1"), 2);

        valley_crash(&valley);
        expect_unknown(&valley);
        ck_assert_int_eq(valley_xp(&valley, OTHER), xp);
        ck_assert_int_eq(count_mentions(&valley), 0);
        valley_finish(&valley);
    }
}
END_TEST

/* With so many unsaved, the journal cannot be trimmed by the commit that erases. */
static void fill_the_journal(struct valley *valley)
{
    static struct peer_sample samples[4000];
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        samples[i] = (struct peer_sample){.character = 100 + (int64_t)i, .x = 300, .z = 300};
    }
    peer_report(valley->peer, "valley", 0, samples, COUNT_OF(samples));
}

START_TEST(replay_does_not_bring_it_back)
{
    struct valley valley = valley_start(ROOMY);
    fill_the_journal(&valley);
    live_a_full_life(&valley);
    send_erase(valley.peer, GONE);
    valley_crash(&valley);
    expect_unknown(&valley);
    valley_finish(&valley);
    ck_assert_int_eq(count_mentions(&valley), 0);
}
END_TEST

START_TEST(its_id_starts_afresh_in_a_later_epoch_and_a_resend_erases_nothing)
{
    struct valley valley = valley_start(CRAMPED);
    valley_walk(&valley, GONE);
    const int64_t xp = valley_xp(&valley, GONE);
    struct peer *watcher = peer_open(&valley.daemon, NULL, NULL);
    peer_subscribe(watcher, 1, GONE, "valley");
    struct glimpse seen = valley_glimpse(watcher);
    const uint64_t number = valley.peer->next_number;
    send_erase(valley.peer, GONE);
    seen = valley_next_epoch(watcher, seen);
    ck_assert(seen.is_empty && seen.xp == 0);

    valley_crash(&valley);
    valley_walk(&valley, GONE);
    const uint64_t next_number = valley.peer->next_number;
    valley.peer->next_number = number;
    send_erase(valley.peer, GONE);
    valley.peer->next_number = next_number;
    ck_assert_int_eq(valley_xp(&valley, GONE), xp);
    peer_subscribe(valley.peer, 1, GONE, "valley");
    ck_assert_uint_ge(valley_glimpse(valley.peer).epoch, seen.epoch);
    valley_finish(&valley);
}
END_TEST

TEST_MAIN(no_table_mentions_an_erased_character_whether_online_or_not,
          replay_does_not_bring_it_back,
          its_id_starts_afresh_in_a_later_epoch_and_a_resend_erases_nothing)
