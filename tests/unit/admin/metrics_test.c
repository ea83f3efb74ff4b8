#include "admin/metrics.h"

#include "support/test.h"

START_TEST(without_a_hub_the_trouble_is_the_reason)
{
    struct fog_error error;
    struct admin_host host = {0};
    const struct metrics_sources sources = {.host = &host};
    const struct metrics_moment moment = {0};
    ASSERT_FAILS(metrics_check_ready(&sources, &moment, &error), FOG_UNAVAILABLE, "recovering");
    error_set(&host.trouble, FOG_IO, "the disk is 100%% full");
    ASSERT_FAILS(metrics_check_ready(&sources, &moment, &error), FOG_UNAVAILABLE, "100% full");
}
END_TEST

START_TEST(a_commit_in_flight_for_over_ten_seconds_is_not_ready)
{
    struct fog_error error;
    struct engine engine = {.writing = &(struct commit){.number = 1}, .writing_since_us = 5000000};
    const struct metrics_sources sources = {.host = &(struct admin_host){.recoveries = 0}};
    struct metrics_moment moment = {.steady_us = 15000000, .hub = &(struct hub){.engine = &engine}};
    ASSERT_OK(metrics_check_ready(&sources, &moment, &error));
    moment.steady_us++;
    ASSERT_FAILS(metrics_check_ready(&sources, &moment, &error), FOG_UNAVAILABLE, "for 10 s");
    engine.writing = NULL;
    ASSERT_OK(metrics_check_ready(&sources, &moment, &error));
}
END_TEST

TEST_MAIN(without_a_hub_the_trouble_is_the_reason,
          a_commit_in_flight_for_over_ten_seconds_is_not_ready)
