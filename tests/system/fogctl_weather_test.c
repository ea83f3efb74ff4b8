#include <math.h>

#include "system/support.h"

#define MOOR "[scene moor]\nwidth = 201\ndepth = 201\ncell_size = 1\n"
#define IN_MOOR(daemon, ...) FOGCTL(daemon, "--scene", "moor", __VA_ARGS__)
#define IN_MOOR_JSON(daemon, ...) FOGCTL_JSON(daemon, "--scene", "moor", __VA_ARGS__)

static const json_t *look_round(const struct test_daemon *daemon, const char *option)
{
    return IN_MOOR_JSON(daemon, "sight", "--x=100.5", "--z=100.5", "--radius=90", option);
}

/* Of the disc that is in sight from the middle of the moor. */
static double sight_range(const struct test_daemon *daemon, const char *option)
{
    return sqrt((double)member_integer(look_round(daemon, option), "count") / M_PI);
}

START_TEST(sight_has_the_configs_weather_and_opens_no_instance)
{
    struct test_daemon daemon = daemon_start(MOOR "fog_density = 0.1\nlayers = smoke\n");
    ck_assert_double_eq_tol(sight_range(&daemon, "--instance=0"), 30, 0.5);
    ck_assert_double_eq_tol(sight_range(&daemon, "--instance=7"), 30, 0.5);
    ck_assert_int_eq(member_integer(FOGCTL_JSON(&daemon, "status"), "instances"), 1);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(in_pitch_dark_only_what_is_lit_is_in_sight)
{
    struct test_daemon daemon = daemon_start(MOOR "ambient_light = 0\nfloor_heights = 10\n"
                                                  "[light camp]\nat = 150.5 100.5\nrange = 5\n");
    ck_assert_int_eq(member_integer(look_round(&daemon, "--floor=1"), "count"), 0);
    const double lit = sight_range(&daemon, "--floor=0");
    ck_assert(lit > 3 && lit <= 5);
    ck_assert_int_eq(member_integer(FOGCTL_JSON(&daemon, "status"), "instances"), 0);
    daemon_stop(&daemon);
}
END_TEST

TEST_MAIN(sight_has_the_configs_weather_and_opens_no_instance,
          in_pitch_dark_only_what_is_lit_is_in_sight)
