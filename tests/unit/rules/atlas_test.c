#include "rules/atlas.h"

#include <math.h>
#include <stdio.h>

#include "base/random.h"
#include "support/test.h"

enum {
    COUNT = 1500
};

static struct fog_error error;
static const struct geometry geometry = {-500, 100, 2000, 1000, 4, 500, 250};

struct visits {
    const struct atlas *atlas;
    size_t next;
    bool seen[COUNT];
    uint64_t skip[COUNT / 64 + 1];
};

static void note(void *context, const struct landmark *landmark)
{
    struct visits *visits = context;
    const size_t i = (size_t)(landmark - visits->atlas->landmarks.items);
    ck_assert_uint_ge(i, visits->next);
    visits->next = i + 1;
    visits->seen[i] = true;
}

static void add_random(struct atlas *atlas, uint32_t number)
{
    struct random random = {number};
    const float x = random_between(&random, -500, 1499);
    const float z = random_between(&random, 100, 1099);
    const float size = 12 * powf(2, random_between(&random, 0, 6));
    const float points[] = {x - size, z - size, x + size, z - size, x, z + size};
    const struct area areas[] = {
        {AREA_DISC, x, z, .radius = size},
        {AREA_RECT, x - 6, z - 6, .width = size, .depth = size + 5},
        {AREA_POLYGON, .points = points, .point_count = 3},
    };
    struct landmark landmark = {.floor = random_below(&random, 2) * 2, .x = x, .z = z};
    snprintf(landmark.id, sizeof landmark.id, "n%u", number);
    if (number % 5 == 0) {
        landmark.is_region = true;
        landmark.area = areas[number % 3];
        landmark.milestones = (struct milestones){number % 2, {{100, 7}}};
    }
    ASSERT_OK(atlas_add(atlas, &geometry, &landmark, &error));
}

static struct atlas *make_atlas(bool is_reversed)
{
    struct atlas *atlas = atlas_create();
    for (uint32_t i = 0; i < COUNT; i++) {
        add_random(atlas, is_reversed ? COUNT - 1 - i : i);
    }
    ASSERT_OK(atlas_finish(atlas, &geometry, 3, &error));
    return atlas;
}

static double distance_from(const struct stroke *way, double x, double z)
{
    const double along_x = way->to_x - way->from_x;
    const double along_z = way->to_z - way->from_z;
    const double share = ((x - way->from_x) * along_x + (z - way->from_z) * along_z) /
                         fmax(along_x * along_x + along_z * along_z, 1e-9);
    const double within = fmin(1, fmax(0, share));
    return hypot(x - way->from_x - within * along_x, z - way->from_z - within * along_z);
}

START_TEST(a_stroke_reaches_what_a_search_of_everything_finds)
{
    struct atlas *atlas = make_atlas(false);
    struct random random = {1};
    size_t found = 0;
    for (uint32_t round = 0; round < 600; round++) {
        const float x = random_between(&random, -600, 1600);
        const float z = random_between(&random, 0, 1200);
        const float step = (float)(round % 4) * 60;
        const struct stroke way = {x, z, x + random_between(&random, -step, step),
                                   z + random_between(&random, -step, step),
                                   random_between(&random, 1, 150)};
        struct visits visits = {.atlas = atlas};
        for (size_t i = 0; i < COUNT_OF(visits.skip); i++) {
            visits.skip[i] = random_next(&random);
        }
        atlas_visit_reached(atlas, round % 3, &way, visits.skip, note, &visits);
        for (size_t i = 0; i < COUNT; i++) {
            const struct landmark *at = &atlas->landmarks.items[i];
            const double beyond = distance_from(&way, at->x, at->z) - way.radius;
            const bool is_due = at->floor == round % 3 &&
                                (visits.skip[i / 64] >> i % 64 & 1) == 0 &&
                                (at->is_region ? area_is_crossed(&at->area, &way) : beyond <= 0);
            if (visits.seen[i] != is_due && fabs(beyond) > 1e-3) {
                ck_abort_msg("round %u: %s", round, at->id);
            }
            found += is_due;
        }
    }
    ck_assert_uint_gt(found, 1000);
    atlas_release(atlas);
}
END_TEST

START_TEST(a_rectangle_holds_what_a_search_of_everything_finds)
{
    struct atlas *atlas = make_atlas(false);
    struct random random = {2};
    for (uint32_t round = 0; round < 200; round++) {
        const struct cell_rect rect = {random_below(&random, 500), random_below(&random, 250),
                                       1 + random_below(&random, 90),
                                       1 + random_below(&random, 90)};
        struct visits goals = {.atlas = atlas};
        struct visits within = {.atlas = atlas};
        atlas_visit_goals(atlas, 2, rect, note, &goals);
        atlas_visit_within(atlas, 2, rect, note, &within);
        for (size_t i = 0; i < COUNT; i++) {
            const struct landmark *at = &atlas->landmarks.items[i];
            struct cell cell;
            const bool is_on_grid = geometry_find_cell(&geometry, at->x, at->z, &cell);
            const bool is_within = cell.x - rect.x < rect.width && cell.z - rect.z < rect.depth;
            const bool is_goal =
                at->milestones.count > 0 &&
                cell_rect_intersection(area_bounds(&at->area, &geometry), rect).width > 0;
            if (!is_on_grid || within.seen[i] != (at->floor == 2 && is_within) ||
                goals.seen[i] != (at->floor == 2 && is_goal)) {
                ck_abort_msg("round %u: %s", round, at->id);
            }
        }
    }
    atlas_release(atlas);
}
END_TEST

START_TEST(the_order_of_adding_changes_nothing)
{
    struct atlas *forwards = make_atlas(false);
    struct atlas *backwards = make_atlas(true);
    for (size_t i = 0; i < COUNT; i++) {
        ck_assert_ptr_eq(atlas_find(backwards, forwards->landmarks.items[i].id),
                         &backwards->landmarks.items[i]);
    }
    ck_assert_uint_eq(atlas_fingerprint(forwards), atlas_fingerprint(backwards));
    ck_assert_ptr_null(atlas_find(forwards, "absent"));
    ck_assert_ptr_null(atlas_find(NULL, "n1"));
    atlas_release(forwards);
    atlas_release(backwards);
}
END_TEST

TEST_MAIN(a_stroke_reaches_what_a_search_of_everything_finds,
          a_rectangle_holds_what_a_search_of_everything_finds, the_order_of_adding_changes_nothing)
