#include "fogctl/origin.h"

#include "support/test.h"

/* Each entrance serves the viewer unless it is off. */
static const char *choose(const char *http, const char *https, const char *url)
{
    json_t *status =
        json_pack("{s:s, s:s, s:{s:b, s:b}}", "http", http, "https", https, "viewer", "http",
                  strcmp(http, "off") != 0, "https", strcmp(https, "off") != 0);
    struct origin origin;
    struct fog_error error;
    const char *text = origin_choose(&origin, status, url, &error) != FOG_OK
                           ? test_format("%s", error.message)
                           : test_format("%s://%s:%s%s", origin.scheme, origin.host, origin.port,
                                         origin.needs_tunnel ? " by tunnel" : "");
    json_decref(status);
    return text;
}

START_TEST(a_daemon_on_this_machine_is_reached_without_tls_if_it_can_be)
{
    ck_assert_str_eq(choose("0.0.0.0:1", "[::]:2", NULL), "http://127.0.0.1:1");
    ck_assert_str_eq(choose("[::]:1", "off", "unix:/run/admin.sock"), "http://[::1]:1");
    ck_assert_str_eq(choose("127.0.0.1:1", "[::]:2", "localhost:3"), "http://127.0.0.1:1");
    ck_assert_str_eq(choose("off", "0.0.0.0:2", NULL), "https://127.0.0.1:2");
    ASSERT_CONTAINS(choose("off", "off", NULL), "serves no viewer");
}
END_TEST

START_TEST(a_daemon_elsewhere_is_reached_by_the_name_that_found_it)
{
    ck_assert_str_eq(choose("0.0.0.0:1", "10.0.0.5:2", "wss://fog.example/"),
                     "https://fog.example:2");
    ck_assert_str_eq(choose("0.0.0.0:1", "off", "tcp://[fd00::5]:3"), "http://[fd00::5]:1");
    ck_assert_str_eq(choose("10.0.0.5:1", "127.0.0.1:2", "fog.example:3"), "http://10.0.0.5:1");
    ck_assert_str_eq(choose("127.0.0.1:1", "off", "fog.example:3"), "http://127.0.0.1:1 by tunnel");
}
END_TEST

TEST_MAIN(a_daemon_on_this_machine_is_reached_without_tls_if_it_can_be,
          a_daemon_elsewhere_is_reached_by_the_name_that_found_it)
