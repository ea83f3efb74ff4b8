/* Follows docs/designing.md as a reader would, so that the page stays true. */
#include <stdlib.h>

#include "support/daemon.h"
#include "support/test.h"

struct reader {
    struct test_daemon daemon;
    const char *config;
    const char
        *unread; /* What the last command printed, from the last line that the page quoted. */
    int commands;
};

/* Without blank lines, and with each run of spaces as one. */
static const char *squeezed(const char *text)
{
    char *result = test_format("%s", text);
    size_t size = 0;
    for (; *text != '\0'; text++) {
        const bool begins_line = size == 0 || result[size - 1] == '\n';
        const bool is_spare =
            *text == ' ' ? begins_line || result[size - 1] == ' ' : *text == '\n' && begins_line;
        if (!is_spare) {
            result[size++] = *text;
        }
    }
    result[size] = '\0';
    return result;
}

static const char *run_in_folder(const char *command)
{
    const char *build = getenv("FOG_BUILD");
    const struct outcome outcome = program_run(ARGUMENTS(
        "/bin/sh", "-ec", "PATH=$(realpath \"$1\"):$PATH; unset FOG_DATA; cd \"$2\"; eval \"$3\"",
        "sh", build ? build : "build/sanitized", test_path(""), command));
    ck_assert_msg(outcome.exit_code == 0, "%s: %.1500s", command, outcome.err);
    return test_format("%s%s", outcome.out, outcome.err);
}

static void follow_console(struct reader *reader, const char *line)
{
    if (strcmp(line, "$ fogd --config world.ini &") == 0) {
        daemon_restart(&reader->daemon); /* The same, but on free ports. */
    } else if (line[0] == '$') {
        reader->unread = squeezed(run_in_folder(line + 1));
        reader->commands++;
    } else {
        const char *cut = strstr(line, "…");
        const char *quoted = squeezed(cut ? test_format("%.*s", (int)(cut - line), line) : line);
        ASSERT_CONTAINS(reader->unread, quoted);
        reader->unread = strstr(reader->unread, quoted);
    }
}

START_TEST(the_walk_through_does_what_it_says)
{
    struct reader reader = {.daemon = {.data = test_path("fog-data"),
                                       .config_path = test_path("world.ini"),
                                       .listen = "127.0.0.1:0"},
                            .config = "",
                            .unread = ""};
    ck_assert_int_eq(
        program_run(ARGUMENTS("/bin/cp", "-r", "docs/examples/.", test_path(""))).exit_code, 0);
    const char *fence = "";
    char *page = test_read("docs/designing.md");
    for (const char *line; (line = strsep(&page, "\n")) != NULL;) {
        if (strncmp(line, "```", 3) == 0) {
            fence = line + 3;
        } else if (strcmp(fence, "ini") == 0) {
            reader.config = test_format("%s%s\n", reader.config, line);
            test_write("world.ini", reader.config);
        } else if (strcmp(fence, "csv") == 0) {
            ASSERT_CONTAINS(test_read("docs/examples/vale.csv"), line);
        } else if (strcmp(fence, "console") == 0) {
            follow_console(&reader, line);
        }
    }
    ck_assert_int_gt(reader.commands, 10);
    ck_assert_str_eq(squeezed(reader.config), squeezed(test_read("docs/examples/world.ini")));
    daemon_stop(&reader.daemon);
}
END_TEST

TEST_MAIN(the_walk_through_does_what_it_says)
