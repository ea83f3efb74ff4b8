/* Given ground: grants, copies and imported .fow files. */
#include <math.h>

#include "system/stage.h"
#include "wire/fow.h"

#define HILLS                                                                                      \
    "[scene hills]\nwidth = 1000\ndepth = 1000\nsight_radius = 20\nfloor_heights = 10\n"           \
    "landmarks = hills.csv\n"

static void write_landmarks(void)
{
    test_write("hills.csv", "id,x,z,width,depth,floor,xp\nmill,500,100,,,,50\n"
                            "loft,400,400,40,20,1,5\n");
}

static int64_t coverage_on(struct stage *stage, int64_t character, int64_t floor)
{
    const json_t *floors = json_object_get(stage_scene(stage, character), "floors");
    for (size_t i = 0; i < json_array_size(floors); i++) {
        if (member_integer(json_array_get(floors, i), "floor") == floor) {
            return member_integer(json_array_get(floors, i), "coverage");
        }
    }
    return 0;
}

static int64_t cells(int64_t count)
{
    return count * CELL_UNEXPLORED;
}

static void assert_never_seen(struct stage *stage, int64_t character)
{
    const char *arguments = test_format("{\"character\": %" PRId64 "}", character);
    peer_check_error(peer_try_call(stage->admin, "show", arguments)->error, FOG_NOT_FOUND,
                     "never been seen");
}

static void grant_each_shape(struct stage *stage)
{
    struct peer *pen = &stage->pen;
    stage_visit(stage, 1, "hills", 300, 300);
    send_grant(pen, WHOM(.character = 2), GROUND("hills", .x = 300, .z = 300, .radius = 20));
    send_grant(pen, WHOM(.character = 3),
               GROUND("hills", .x = -40, .z = 0, .width = 80, .depth = 8));
    send_grant(pen, WHOM(.character = 4), GROUND("hills", .region = "loft"));
    send_grant(pen, WHOM(.character = 5), GROUND("hills"));
    stage_play(stage);
    send_grant(pen, WHOM(.character = 3), GROUND("hills", .x = 0, .z = 4, .width = 40, .depth = 8));
    send_grant(pen, WHOM(.character = 3), GROUND("hills", .floor = 1, .width = 4, .depth = 4));
    stage_play(stage);
    ck_assert_int_eq(coverage_on(stage, 2, 0), coverage_on(stage, 1, 0));
    ck_assert_int_eq(coverage_on(stage, 3, 0), cells(30));
    ck_assert_int_eq(coverage_on(stage, 3, 1), cells(1));
    ck_assert_int_eq(coverage_on(stage, 4, 0), 0);
    ck_assert_int_eq(coverage_on(stage, 4, 1), cells(50));
    ck_assert(member_number(stage_scene(stage, 5), "explored") == 1);
    for (int64_t character = 2; character <= 5; character++) {
        ck_assert_int_eq(member_integer(stage_scene(stage, character), "walked_coverage"), 0);
        ck_assert_str_eq(stage_awards(stage, character), "");
    }
}

START_TEST(a_grant_shows_its_shape_and_pays_nothing)
{
    write_landmarks();
    stage_run(HILLS, grant_each_shape);
}
END_TEST

static void walk_what_was_given(struct stage *stage)
{
    send_grant(&stage->pen, WHOM(.character = 1), GROUND("hills"));
    stage_walk(stage, 2, "hills", 0, 1000, 100);
    send_copy(&stage->pen, 3, 2, GROUND("hills"));
    stage_play(stage);
    ck_assert_str_eq(stage_awards(stage, 3), "");
    stage_walk(stage, 1, "hills", 0, 1000, 100);
    stage_walk(stage, 3, "hills", 0, 1000, 100);
    stage_play(stage);
    for (int64_t character = 1; character <= 3; character++) {
        ck_assert_str_eq(stage_awards(stage, character),
                         "ground 100, landmark mill 50, ground 100, ground 100");
    }
}

START_TEST(given_ground_pays_when_it_is_walked)
{
    write_landmarks();
    stage_run(HILLS, walk_what_was_given);
}
END_TEST

static void give_off_the_grid(struct stage *stage)
{
    const struct ground nowhere[] = {GROUND("hills", .x = -100, .z = 500, .radius = 50),
                                     GROUND("hills", .x = 1100, .width = 50, .depth = 900),
                                     GROUND("hills", .x = 3e30F, .z = -3e30F, .radius = 1000)};
    stage_visit(stage, 2, "hills", 0, 500);
    for (size_t i = 0; i < COUNT_OF(nowhere); i++) {
        send_grant(&stage->pen, WHOM(.character = 1), nowhere[i]);
        send_copy(&stage->pen, 1, 2, nowhere[i]);
    }
    stage_play(stage);
    assert_never_seen(stage, 1);
}

START_TEST(a_grant_or_copy_off_the_grid_does_nothing)
{
    write_landmarks();
    stage_run(HILLS, give_off_the_grid);
}
END_TEST

static void copy_a_part(struct stage *stage)
{
    stage_walk(stage, 1, "hills", 0, 1000, 100);
    send_grant(&stage->pen, WHOM(.character = 1),
               GROUND("hills", .z = 600, .width = 1000, .depth = 8));
    send_grant(&stage->pen, WHOM(.character = 1), GROUND("hills", .region = "loft"));
    stage_visit(stage, 2, "hills", 900, 900);
    stage_play(stage);
    send_copy(&stage->pen, 2, 1, GROUND("hills", .width = 400, .depth = 1000));
    send_copy(&stage->pen, 3, 1, GROUND("hills"));
    send_copy(&stage->pen, 1, 1, GROUND("hills"));

    /* A copy is of the map as it was, however often it is replayed or sent. */
    stage_visit(stage, 1, "hills", 200, 300);
    stage_play(stage);
    ck_assert_int_eq(stage_fog(stage, 2, "hills", 398, 100), 0);
    ck_assert_int_eq(stage_fog(stage, 2, "hills", 398, 602), 0);
    ck_assert_int_eq(stage_fog(stage, 2, "hills", 900, 900), 0);
    ck_assert_int_eq(stage_fog(stage, 2, "hills", 402, 100), 255);
    ck_assert_int_eq(stage_fog(stage, 2, "hills", 200, 300), 255);
    ck_assert_int_eq(coverage_on(stage, 2, 1), 0);
    ck_assert_int_eq(coverage_on(stage, 3, 1), cells(50));
    ck_assert_str_eq(stage_landmarks(stage, WHOM(.character = 2), "hills"), "");
    ck_assert_str_eq(stage_landmarks(stage, WHOM(.character = 3), "hills"), "mill ");
}

START_TEST(a_copy_gives_what_another_had_in_the_area_then)
{
    write_landmarks();
    stage_run(HILLS, copy_a_part);
}
END_TEST

/* The first ten rows are clear, and the next is hazy. */
static void southern_rows(void *geometry, uint32_t z, uint8_t *row)
{
    memset(row, z < 10 ? 0 : z == 10 ? 55 : 255, ((const struct geometry *)geometry)->cells_x);
}

static struct buffer fow_file(int64_t character, float width)
{
    struct fog_error error;
    struct buffer file = {0};
    struct fow fow = {character, "hills", {0, 0, width, 1000, 4, (uint32_t)width / 4, 250}, {0}};
    ASSERT_OK(fow_write(&fow, southern_rows, &fow.geometry, &file, &error));
    return file;
}

static void import(struct stage *stage)
{
    struct buffer file = fow_file(7, 1000);
    stage_visit(stage, 7, "hills", 500, 500);
    stage_play(stage);
    const int64_t walked = coverage_on(stage, 7, 0);
    send_import(&stage->pen, buffer_bytes(&file), 0, 0);
    send_import(&stage->pen, buffer_bytes(&file), 7, 1);
    stage_play(stage);
    ck_assert_int_eq(coverage_on(stage, 7, 1), cells(2500) + 50000);
    ck_assert_int_eq(coverage_on(stage, 7, 0), coverage_on(stage, 7, 1) + walked);
    ck_assert_int_eq(member_integer(stage_scene(stage, 7), "walked_coverage"), walked);
    ck_assert_int_eq(stage_xp(stage, 7), 0);
    buffer_free(&file);
}

START_TEST(an_imported_file_goes_onto_the_given_plane_alone)
{
    write_landmarks();
    stage_run(HILLS, import);
}
END_TEST

START_TEST(a_file_that_is_damaged_or_does_not_fit_is_refused_with_the_cause)
{
    write_landmarks();
    struct stage stage = stage_open(HILLS, ONLINE);
    struct buffer file = fow_file(7, 1000);
    struct buffer wider = fow_file(7, 1200);
    send_import(stage.source, buffer_bytes(&wider), 0, 0);
    send_expect_refusal(stage.source, FOG_CONFLICT, "1200");
    send_import(stage.source, buffer_bytes(&file), 8, 0);
    send_expect_refusal(stage.source, FOG_FORBIDDEN, "of character 7, not 8");
    send_import(stage.source, buffer_bytes(&file), 0, 2);
    send_expect_refusal(stage.source, FOG_NOT_FOUND, "no floor 2");
    file.data[file.size - 40] ^= 1;
    send_import(stage.source, buffer_bytes(&file), 0, 0);
    send_expect_refusal(stage.source, FOG_DAMAGED, "damaged");
    assert_never_seen(&stage, 7);
    buffer_free(&file);
    buffer_free(&wider);
    stage_close(&stage);
}
END_TEST

START_TEST(bad_ground_and_bad_owners_are_refused)
{
    write_landmarks();
    struct stage stage = stage_open(HILLS, ONLINE);
    struct peer *source = stage.source;
    const struct {
        struct ground ground;
        enum fog_status status;
        const char *part;
    } cases[] = {
        {GROUND(NULL), FOG_INVALID, "names no ground"},
        {GROUND("hils"), FOG_NOT_FOUND, "did you mean \"hills\""},
        {GROUND("hills", .floor = 2), FOG_NOT_FOUND, "no floor 2"},
        {GROUND("hills", .region = "attic"), FOG_NOT_FOUND, "no region \"attic\""},
        {GROUND("hills", .region = "mill"), FOG_NOT_FOUND, "that is a landmark"},
        {GROUND("hills", .radius = -1), FOG_INVALID, ""},
        {GROUND("hills", .x = NAN, .radius = 1), FOG_INVALID, ""},
        {GROUND("hills", .width = INFINITY, .depth = 1), FOG_INVALID, ""},
        {GROUND("hills", .width = 5), FOG_INVALID, ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        send_grant(source, WHOM(.character = 1), cases[i].ground);
        send_expect_refusal(source, cases[i].status, cases[i].part);
        send_copy(source, 1, 2, cases[i].ground);
        send_expect_refusal(source, cases[i].status, cases[i].part);
    }
    send_grant(source, WHOM(.character = 1), GROUND("hills", .radius = 2000));
    send_expect_refusal(source, FOG_OVER_LIMIT, "256 cells");
    send_grant(source, WHOM(.character = 1, .group = 1), GROUND("hills"));
    send_expect_refusal(source, FOG_INVALID, "either a character or a group");
    send_grant(source, WHOM(.group = INT64_MIN), GROUND("hills"));
    send_expect_refusal(source, FOG_INVALID, "must be positive");
    send_copy(source, 1, -2, GROUND("hills"));
    send_expect_refusal(source, FOG_INVALID, "must be positive");
    send_copy(source, 1, 2, GROUND("hills"));
    send_expect_refusal(source, FOG_NOT_FOUND, "character 2 has never been seen");
    assert_never_seen(&stage, 1);
    stage_close(&stage);
}
END_TEST

static void give_in_vain(struct peer *peer, enum fog_status status, const char *part)
{
    struct buffer file = fow_file(1, 1000);
    send_grant(peer, WHOM(.character = 1), GROUND("hills"));
    send_expect_refusal(peer, status, part);
    send_copy(peer, 1, 2, GROUND("hills"));
    send_expect_refusal(peer, status, part);
    send_import(peer, buffer_bytes(&file), 0, 0);
    send_expect_refusal(peer, status, part);
    buffer_free(&file);
}

START_TEST(no_ground_is_given_by_a_player_beyond_a_token_or_in_a_retired_scene)
{
    const char *coast = "[scene coast]\nwidth = 9\ndepth = 9\n";
    write_landmarks();
    struct stage stage = stage_open(test_format("%s%s", HILLS, coast), ONLINE);
    stage_visit(&stage, 2, "hills", 5, 5);
    stage_play(&stage);
    give_in_vain(stage_reporting_player(&stage, 1, "hills"), FOG_FORBIDDEN, "a player may");
    const char *token = peer_token(&stage.daemon, "source", "\"scenes\": [\"coast\"]");
    give_in_vain(peer_open(&stage.daemon, token, "coast"), FOG_FORBIDDEN, "hills");

    test_write("fogd1.ini", coast);
    peer_call(stage.admin, "reload", NULL);
    give_in_vain(peer_open(&stage.daemon, NULL, "late"), FOG_NOT_FOUND, "no longer in");
    assert_never_seen(&stage, 1);
    stage_close(&stage);
}
END_TEST

TEST_MAIN(a_grant_shows_its_shape_and_pays_nothing, given_ground_pays_when_it_is_walked,
          a_grant_or_copy_off_the_grid_does_nothing, a_copy_gives_what_another_had_in_the_area_then,
          an_imported_file_goes_onto_the_given_plane_alone,
          a_file_that_is_damaged_or_does_not_fit_is_refused_with_the_cause,
          bad_ground_and_bad_owners_are_refused,
          no_ground_is_given_by_a_player_beyond_a_token_or_in_a_retired_scene)
