#include <math.h>

#include "rules/trail.h"
#include "support/test.h"

static const struct scene_rules rules = {.sweep = true,
                                         .max_speed = 10,
                                         .max_gap_ms = 8000,
                                         .max_step = 50,
                                         .reveal_ceiling = 100,
                                         .floor_count = 3,
                                         .floor_heights = {0, 10}};
static const struct trail origin = {.place = {.scene = 1}, .stream = 1, .is_unbroken = true};

static struct step step_to(int64_t time_ms, float x, float y, float z)
{
    return (struct step){.stream = 1,
                         .place = {.scene = 1, .time_ms = time_ms, .x = x, .y = y, .z = z},
                         .radius = 5};
}

static enum step_kind judge(const struct trail *trail, struct step step)
{
    trail_judge(trail, &rules, false, false, &step);
    return step.kind;
}

static float past(float value)
{
    return nextafterf(value, INFINITY);
}

START_TEST(each_limit_joins_at_its_boundary_and_breaks_just_past_it)
{
    ck_assert_int_eq(judge(&origin, step_to(8000, 1, 0, 0)), STEP_SWEEPS);
    ck_assert_int_eq(judge(&origin, step_to(8001, 1, 0, 0)), STEP_LANDS);
    ck_assert_int_eq(judge(&origin, step_to(1, 0, 0, 0)), STEP_SWEEPS);
    ck_assert_int_eq(judge(&origin, step_to(0, 0, 0, 0)), STEP_LANDS);
    ck_assert_int_eq(judge(&origin, step_to(-1, 0, 0, 0)), STEP_LANDS);

    /* The step is measured on the ground, and the speed in three dimensions. */
    ck_assert_int_eq(judge(&origin, step_to(8000, 30, 20, 40)), STEP_SWEEPS);
    ck_assert_int_eq(judge(&origin, step_to(8000, 30, 0, past(40))), STEP_LANDS);
    ck_assert_int_eq(judge(&origin, step_to(700, 2, 3, 6)), STEP_SWEEPS);
    ck_assert_int_eq(judge(&origin, step_to(700, 2, past(3), 6)), STEP_LANDS);
}
END_TEST

START_TEST(another_stream_scene_instance_or_floor_is_not_joined)
{
    const struct step near = step_to(1000, 1, 0, 0);
    struct step steps[] = {near, near, near, near};
    steps[0].stream++;
    steps[1].place.scene++;
    steps[2].place.instance++;
    steps[3].place.floor++;
    ck_assert_int_eq(judge(&origin, near), STEP_SWEEPS);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        ck_assert_int_eq(judge(&origin, steps[i]), STEP_LANDS);
    }
}
END_TEST

START_TEST(a_teleport_or_a_scene_without_sweeps_only_lands)
{
    struct step step = step_to(1000, 1, 0, 2);
    trail_judge(&origin, &rules, false, false, &step);
    ck_assert(trail_stroke(&origin, &step, NULL).from_z == 0);
    trail_judge(&origin, &rules, true, false, &step);
    ck_assert(trail_stroke(&origin, &step, NULL).from_z == 2);

    struct scene_rules no_sweeps = rules;
    no_sweeps.sweep = false;
    trail_judge(&origin, &no_sweeps, false, false, &step);
    ck_assert_int_eq(step.kind, STEP_LANDS);
}
END_TEST

START_TEST(a_blind_or_high_sample_reveals_nothing_and_breaks_the_trail)
{
    ck_assert_int_eq(judge(&origin, step_to(1000, 0, 100, 0)), STEP_LANDS);
    ck_assert_int_eq(judge(&origin, step_to(1000, 0, past(100), 0)), STEP_BLIND);

    struct trail trail = origin;
    struct step step = step_to(1000, 1, 0, 0);
    trail_judge(&trail, &rules, false, true, &step);
    ck_assert(step.radius == 0);
    trail_advance(&trail, &step);
    ck_assert(trail.place.x == 1);
    ck_assert_int_eq(judge(&trail, step_to(2000, 2, 0, 0)), STEP_LANDS);
}
END_TEST

START_TEST(after_a_hand_over_late_samples_reveal_but_do_not_move)
{
    struct trail trail = origin;
    struct step taken = step_to(5000, 9, 0, 0);
    taken.stream = 2;
    trail_judge(&trail, &rules, false, false, &taken);
    trail_advance(&trail, &taken);

    struct step late = step_to(5000, 3, 0, 0);
    trail_judge(&trail, &rules, false, false, &late);
    ck_assert_int_eq(late.kind, STEP_LATE);
    const struct stroke stroke = trail_stroke(&trail, &late, NULL);
    ck_assert(stroke.from_x == 3 && stroke.to_x == 3 && stroke.radius == 5);
    trail_advance(&trail, &late);
    ck_assert(trail.stream == 2 && trail.place.x == 9 && trail.is_unbroken);

    ck_assert_int_eq(judge(&trail, step_to(5001, 3, 0, 0)), STEP_LANDS);
    late.stream = 3;
    ck_assert_int_eq(judge(&trail, late), STEP_LANDS);
}
END_TEST

START_TEST(a_floor_begins_at_its_height)
{
    ck_assert_uint_eq(trail_find_floor(&rules, -0.001F), 0);
    ck_assert_uint_eq(trail_find_floor(&rules, 0), 1);
    ck_assert_uint_eq(trail_find_floor(&rules, 9.999F), 1);
    ck_assert_uint_eq(trail_find_floor(&rules, 10), 2);
    ck_assert_uint_eq(trail_find_floor(&rules, 1e30F), 2);
}
END_TEST

TEST_MAIN(each_limit_joins_at_its_boundary_and_breaks_just_past_it,
          another_stream_scene_instance_or_floor_is_not_joined,
          a_teleport_or_a_scene_without_sweeps_only_lands,
          a_blind_or_high_sample_reveals_nothing_and_breaks_the_trail,
          after_a_hand_over_late_samples_reveal_but_do_not_move, a_floor_begins_at_its_height)
