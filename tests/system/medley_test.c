/* Seeded mixes of walks, gifts, tiers and groups, which must end the same whatever befalls them. */
#include "base/random.h"
#include "grid/area.h"
#include "system/stage.h"

#define MARSH                                                                                      \
    "[cartography]\naward_area = 4000\ntier_xp = 0, 500, 1500, 3000, 9000\n"                       \
    "[scene marsh]\nwidth = 800\ndepth = 800\nlandmarks = marsh.csv\nfirst_xp = 9\n"               \
    "milestones = 2:10, 5:20, 9:30\n"

enum {
    CAST = 8,
    GROUPS = 3,
    ACTS = 3,
    DEEDS_AN_ACT = 80,
};

static void write_landmarks(void)
{
    struct random random = {1};
    const char *file = "id,x,z,radius,tier,xp,milestones\n";
    for (int i = 0; i < 60; i++) {
        const uint32_t x = random_below(&random, 800);
        const uint32_t z = random_below(&random, 800);
        file = test_format("%sm%d,%u,%u,%s,%d,%d,%s\n", file, i, x, z, i % 4 ? "" : "90", i % 3, i,
                           i % 4 ? "" : "20%:3");
    }
    test_write("marsh.csv", file);
}

static void write_deed(struct stage *stage, struct random *random)
{
    struct peer *pen = &stage->pen;
    const int64_t character = 1 + random_below(random, CAST);
    const int64_t group = 1 + random_below(random, GROUPS);
    const float x = random_between(random, -50, 700);
    const float z = random_between(random, -50, 800);
    const uint32_t deed = random_below(random, 20);
    if (deed < 3) {
        send_join_group(pen, character, group);
    } else if (deed < 6) {
        send_leave_group(pen, character, group, deed == 3);
    } else if (deed < 8) {
        send_grant(pen, deed == 6 ? WHOM(.group = group) : WHOM(.character = character),
                   GROUND("marsh", .x = x, .z = z, .radius = 60));
    } else if (deed == 8) {
        send_copy(pen, character, group, GROUND("marsh", .z = z, .width = 800, .depth = 200));
    } else if (deed == 9) {
        send_set_tier(pen, character, (int32_t)group - 2);
    } else if (deed == 10) {
        send_set_multiplier(pen, character, (float)group / 2);
    } else {
        stage_walk(stage, character, "marsh", x, x + 300, z);
    }
}

static void introduce_cast(struct stage *stage)
{
    for (int64_t character = 1; character <= CAST; character++) {
        stage_visit(stage, character, "marsh", 400, 400);
    }
}

static void play_act(struct stage *stage, struct random *random)
{
    for (int i = 0; i < DEEDS_AN_ACT; i++) {
        write_deed(stage, random);
    }
    stage_play(stage);
}

static const char *outcome_for(struct stage *stage, int64_t character)
{
    const json_t *scene = stage_scene(stage, character);
    return test_format("%" PRId64 " shown, %" PRId64 " walked: %s",
                       member_integer(scene, "coverage"), member_integer(scene, "walked_coverage"),
                       stage_awards(stage, character));
}

START_TEST(maps_and_awards_are_the_same_under_every_ordeal)
{
    const char *expected[CAST];
    write_landmarks();
    for (enum ordeal ordeal = 0; ordeal < ORDEAL_COUNT; ordeal++) {
        struct random random = {11};
        struct stage stage = stage_open(MARSH, ordeal);
        introduce_cast(&stage);
        for (int act = 0; act < ACTS; act++) {
            play_act(&stage, &random);
        }
        for (int i = 0; i < CAST; i++) {
            const char *outcome = outcome_for(&stage, i + 1);
            expected[i] = ordeal == ONLINE ? outcome : expected[i];
            ck_assert_msg(strcmp(outcome, expected[i]) == 0, "%.1500s\nin place of\n%.1500s",
                          outcome, expected[i]);
            ASSERT_CONTAINS(outcome, "milestone");
        }
        stage_close(&stage);
    }
}
END_TEST

/* What a client would hold: the character's own map at 0, and each group's at its id. */
struct mirror {
    struct peer *peer;
    struct geometry geometry;
    struct grid *maps[1 + GROUPS];
    uint64_t revisions[1 + GROUPS];
    int64_t xp;
};

static void forget_map(struct mirror *mirror, int64_t at)
{
    if (mirror->maps[at] != NULL) {
        grid_destroy(mirror->maps[at]);
        mirror->maps[at] = NULL;
    }
}

static void take_next(struct mirror *mirror)
{
    struct snapshot next;
    peer_read_snapshot(mirror->peer, &next);
    mirror->geometry = next.geometry;
    if (!next.is_update) {
        forget_map(mirror, next.group);
        mirror->maps[next.group] = grid_create(&mirror->geometry);
    }
    struct grid *map = mirror->maps[next.group];
    ck_assert(map != NULL && next.base_revision <= mirror->revisions[next.group]);
    mirror->revisions[next.group] = next.revision;
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        ck_assert(tiles_merge(&next.planes[plane], map, 1, &(struct cell_rect){0}) == FOG_OK);
    }
    for (int64_t group = 1, listed = 0; next.group == 0 && group <= GROUPS; group++) {
        mirror->xp = next.xp;
        if (next.groups[listed] == group) {
            listed++;
        } else {
            forget_map(mirror, group);
        }
    }
    snapshot_free(&next);
}

static int64_t merged_coverage(const struct mirror *mirror)
{
    struct grid *merged = grid_create(&mirror->geometry);
    for (size_t i = 0; i < COUNT_OF(mirror->maps); i++) {
        ck_assert(mirror->maps[i] == NULL ||
                  area_copy(merged, mirror->maps[i], &(struct area){0}, 1) == FOG_OK);
    }
    const uint64_t coverage = grid_coverage(merged);
    grid_destroy(merged);
    return (int64_t)coverage;
}

START_TEST(players_come_to_hold_just_what_the_daemon_shows_them)
{
    static struct mirror mirrors[CAST / 2];
    struct random random = {12};
    write_landmarks();
    struct stage stage =
        stage_open("[server]\nunload_after = 50 ms\ncheckpoint_after = 1 ms\n" MARSH, ONLINE);
    introduce_cast(&stage);
    for (size_t i = 0; i < COUNT_OF(mirrors); i++) {
        mirrors[i].peer = stage_player(&stage, (int64_t)i + 1, "marsh");
        take_next(&mirrors[i]);
    }
    for (int act = 0; act < 3 * ACTS; act++) {
        play_act(&stage, &random);
        for (size_t i = 0; i < COUNT_OF(mirrors); i++) {
            const json_t *scene = stage_scene(&stage, (int64_t)i + 1);
            while (merged_coverage(&mirrors[i]) != member_integer(scene, "coverage") ||
                   mirrors[i].xp != member_integer(scene, "xp")) {
                take_next(&mirrors[i]);
            }
        }
    }
    stage_close(&stage);
}
END_TEST

TEST_MAIN(maps_and_awards_are_the_same_under_every_ordeal,
          players_come_to_hold_just_what_the_daemon_shows_them)
