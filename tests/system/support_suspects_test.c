#include <time.h>

#include "system/operator.h"

static void jump(const struct test_daemon *daemon, int character, float x)
{
    const char *claims = test_format("\"character\": %d, \"report\": {\"scene\": \"field\", "
                                     "\"x\": 10, \"z\": 20, \"speed\": 2}",
                                     character);
    struct peer *player = peer_open(daemon, peer_token(daemon, "player", claims), "me");
    const struct peer_sample sample = {character, time(NULL) * 1000, x, .z = 20};
    peer_report(player, "field", 0, &sample, 1);
    peer_check_error(PEER_EXPECT(player, REFUSAL)->refusal->error, FOG_TOO_FAR, "character");
    peer_await_acks(player);
    peer_close(player);
}

START_TEST(a_jump_is_listed_dumped_and_erased_with_its_character)
{
    struct test_daemon daemon = daemon_start(FIELD);
    ASSERT_DOES(FOGCTL(&daemon, "suspects"), "No samples have been refused");
    jump(&daemon, 7, 900);
    jump(&daemon, 8, 800);

    ck_assert_uint_eq(json_array_size(FOGCTL_JSON(&daemon, "suspects")), 2);
    ck_assert_uint_eq(json_array_size(FOGCTL_JSON(&daemon, "suspects", "--limit", "1")), 1);
    const json_t *named = FOGCTL_JSON(&daemon, "suspects", "7");
    ck_assert_uint_eq(json_array_size(named), 1);
    ck_assert_str_eq(member_text(json_array_get(named, 0), "character"), "7");
    ck_assert_int_eq(member_integer(json_array_get(named, 0), "refusals"), 1);
    ASSERT_DOES(FOGCTL(&daemon, "suspects", "7"), "field (10.0, 20.0)  field (900.0, 20.0)");
    ASSERT_REFUSES(REMOTE(&daemon, mint(&daemon, "ledger", "bank"), "suspects"), "ledger");

    const json_t *dump = FOGCTL_JSON(&daemon, "dump", "7");
    ck_assert(json_equal(json_object_get(dump, "suspect"), json_array_get(named, 0)));
    FOGCTL_JSON(&daemon, "erase", "7", "--yes");
    ck_assert_uint_eq(json_array_size(FOGCTL_JSON(&daemon, "suspects", "7")), 0);
    daemon_stop(&daemon);
}
END_TEST

TEST_MAIN(a_jump_is_listed_dumped_and_erased_with_its_character)
