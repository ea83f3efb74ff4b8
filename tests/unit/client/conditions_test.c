#include "unit/client/watcher.h"

#define EXPOSURE(...)                                                                              \
    .n_exposures = 1, .exposures = ((Fog__Exposure *[]){MESSAGE(Exposure, exposure, __VA_ARGS__)})
#define IN(id, ...)                                                                                \
    EXPOSURE(.character = (id), .layers = (char *[]){__VA_ARGS__},                                 \
             .n_layers = COUNT_OF(((char *[]){__VA_ARGS__})))
#define FIRING(id, times, does_hold)                                                               \
    .n_firings = 1, .firings = ((Fog__Firing *[]){MESSAGE(                                         \
                        Firing, firing, .trigger = (id), .count = (times), .holds = (does_hold))})

START_TEST(entering_and_leaving_take_turns_through_a_reconnect)
{
    struct watcher watcher = watch_with(0);
    TELL(&watcher, .is_first = true, IN(7, "heat", "smoke"));
    TELL(&watcher, IN(8, "smoke"));
    TELL(&watcher, IN(7, "smoke", "water"));
    ASSERT_NEWS(&watcher, "7+heat 7+smoke 8+smoke 7-heat 7+water ");

    reconnect(&watcher);
    TELL(&watcher, .is_first = true, .more = true, IN(9, "heat"));
    reconnect(&watcher);
    TELL(&watcher, .is_first = true, .more = true, IN(7, "water", "smoke"));
    ck_assert(fog_view_is_in_effect(watcher.view, 8, "smoke"));
    TELL(&watcher, .more = false);
    ASSERT_NEWS(&watcher, "8-smoke ");
    ck_assert(!fog_view_is_in_effect(watcher.view, 8, "smoke"));
    ck_assert(!fog_view_is_in_effect(watcher.view, 7, "acid"));

    TELL(&watcher, .error = FAILURE(FOG_FORBIDDEN, "no"));
    ASSERT_NEWS(&watcher, "7-smoke 7-water forbidden ");
    script_end(&watcher.script);
}
END_TEST

START_TEST(a_new_watch_is_told_the_state_and_then_only_new_firings)
{
    struct watcher watcher = watch_with(0);
    TELL(&watcher, .is_first = true, .more = true, FIRING("old", 4, false));
    TELL(&watcher, FIRING("alarm", 3, true));
    ASSERT_NEWS(&watcher, "alarm= ");
    uint64_t firings;
    ck_assert(!fog_view_trigger_holds(watcher.view, "old", &firings) && firings == 4);
    ck_assert(fog_view_trigger_holds(watcher.view, "alarm", NULL));

    TELL(&watcher, FIRING("alarm", 3, false));
    TELL(&watcher, FIRING("alarm", 5, true));
    TELL(&watcher, FIRING("old", 5, false));
    ASSERT_NEWS(&watcher, "alarm. alarm*2 old*1 old. ");
    TELL(&watcher, FIRING("alarm", 1, true));
    TELL(&watcher, FIRING("alarm", 0, false));
    ASSERT_NEWS(&watcher, "alarm*1 alarm. ");
    script_end(&watcher.script);
}
END_TEST

START_TEST(a_reconnect_tells_the_firings_that_were_missed_and_none_twice)
{
    struct watcher watcher = watch_with(0);
    TELL(&watcher, .is_first = true);
    TELL(&watcher, FIRING("alarm", 3, true));
    ASSERT_NEWS(&watcher, "alarm*3 ");
    const struct {
        uint64_t count;
        bool holds;
        const char *news;
    } states[] = {{3, true, ""}, {5, false, "alarm*2 alarm. "}, {4, true, "alarm= "}};
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        reconnect(&watcher);
        TELL(&watcher, .is_first = true, FIRING("alarm", states[i].count, states[i].holds));
        ASSERT_NEWS(&watcher, states[i].news);
    }
    reconnect(&watcher);
    TELL(&watcher, .is_first = true);
    ASSERT_NEWS(&watcher, "alarm. ");
    script_end(&watcher.script);
}
END_TEST

START_TEST(a_nameless_one_ends_the_client_and_too_many_end_the_view)
{
    Fog__View *const cases[] = {MESSAGE(View, view, IN(0, "smoke")), MESSAGE(View, view, IN(7, "")),
                                MESSAGE(View, view, FIRING("", 1, true))};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct watcher watcher = watch_with(0);
        cases[i]->watch = watcher.id;
        cases[i]->is_first = true;
        SAY(&watcher.script, VIEW, view, cases[i]);
        ASSERT_NEWS(&watcher, "protocol ");
        script_end(&watcher.script);
    }
    struct watcher watcher = watch_with(0);
    for (int64_t id = 1; id <= FOG_MAX_EXPOSED + 1; id++) {
        TELL(&watcher, .is_first = id == 1, .more = true, IN(id, "smoke"));
    }
    ASSERT_NEWS(&watcher, "over_limit ");
    script_end(&watcher.script);
}
END_TEST

TEST_MAIN(entering_and_leaving_take_turns_through_a_reconnect,
          a_new_watch_is_told_the_state_and_then_only_new_firings,
          a_reconnect_tells_the_firings_that_were_missed_and_none_twice,
          a_nameless_one_ends_the_client_and_too_many_end_the_view)
