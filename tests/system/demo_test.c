#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "support/program.h"
#include "support/test.h"

/* With no `seconds`, it tells its story. */
static struct program start_demo(const char *seconds)
{
    return program_start(ARGUMENTS("scripts/demo", getenv("FOG_BUILD"), test_path("demo"), seconds),
                         NULL);
}

/* Every process of the demo inherits its lock. */
static bool is_anything_running(void)
{
    return program_run(ARGUMENTS("/usr/bin/flock", "-n", test_path("demo/lock"), "true"))
               .exit_code != 0;
}

static void assert_has_picture(const char *name)
{
    struct stat file;
    ck_assert_msg(stat(test_path(name), &file) == 0, "there is no %s", name);
    ck_assert_int_gt(file.st_size, 20000); /* More than a blank one. */
}

START_TEST(the_story_is_told_to_its_end)
{
    const struct outcome story = program_finish(start_demo(NULL));

    ck_assert_msg(story.exit_code == 0, "%s", story.err);
    ASSERT_CONTAINS(story.out, "hoard"); /* Behind the door. */
    ASSERT_CONTAINS(story.out, "~~~");   /* Smoke. */
    ck_assert_ptr_nonnull(strstr(story.out, "Good signature   yes"));
    assert_has_picture("demo/minimap.png");
    assert_has_picture("demo/minimap-dungeon.png");
    assert_has_picture("demo/heatmap.png");
    ck_assert(!is_anything_running());
}
END_TEST

START_TEST(a_live_demo_keeps_its_folder_until_it_is_stopped)
{
    const struct program live = start_demo("120");
    WAIT_UNTIL(strstr(test_read(live.out_path), "It stops at") != NULL);

    const struct outcome second = program_finish(start_demo(NULL));
    ck_assert_int_eq(second.exit_code, 1);
    ASSERT_CONTAINS(second.err, "another demo is running");
    const json_t *party = program_run_json(
        ARGUMENTS("fogctl", "--data", test_path("demo/data"), "show", "1", "--json"));
    ck_assert(json_is_true(json_object_get(party, "present")));

    kill(live.pid, SIGTERM);
    const struct outcome stopped = program_finish(live);
    ck_assert_msg(stopped.exit_code == 0, "%s", stopped.err);
    ASSERT_CONTAINS(stopped.out, "&scene=Island&character=1\n");
    ck_assert(!is_anything_running());
}
END_TEST

TEST_MAIN(the_story_is_told_to_its_end, a_live_demo_keeps_its_folder_until_it_is_stopped)
