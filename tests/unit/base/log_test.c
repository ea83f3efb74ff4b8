#include <stdio.h>
#include <unistd.h>

#include "base/log.h"
#include "support/test.h"

/* Returns what `write` sends to standard error. */
static const char *capture(struct log *log, void (*write)(struct log *log))
{
    FILE *file = fopen(test_path("log"), "w");
    ck_assert_ptr_nonnull(file);
    const int original = dup(STDERR_FILENO);
    dup2(fileno(file), STDERR_FILENO);
    write(log);
    dup2(original, STDERR_FILENO);
    close(original);
    fclose(file);
    return test_read(test_path("log"));
}

static void write_each_level(struct log *log)
{
    log_error(NULL, "to nowhere");
    log_debug(log, "too fine");
    log_warning(log, "name %s", "a\nb\x1b");
}

START_TEST(a_line_has_its_level_and_cannot_be_split_by_what_it_quotes)
{
    struct log log = {.level = LOG_LEVEL_INFO, .to_journal = true};
    ck_assert_str_eq(capture(&log, write_each_level), "<4>name a?b?\n");
    log.to_journal = false;
    ck_assert_str_eq(capture(&log, write_each_level) + strlen("2000-01-01T00:00:00"),
                     "Z warning: name a?b?\n");
}
END_TEST

static void write_flood(struct log *log)
{
    for (int i = 1; i <= 100; i++) {
        log_info(log, "flood %d", i);
    }
    log_info(log, "rare");
}

START_TEST(a_flood_is_cut_short_and_counted_and_hides_nothing_else)
{
    struct log log;
    const char *text;
    do { /* Again if a window ended in the middle of it. */
        log = (struct log){.level = LOG_LEVEL_INFO, .to_journal = true};
        text = capture(&log, write_flood);
    } while (log.sites[0].lines != 100);
    ASSERT_CONTAINS(text, "<6>flood 20\n<6>rare\n");

    log.sites[0].window--;
    ck_assert_str_eq(capture(&log, log_report_suppressed),
                     "<4>held back 80 more lines like \"flood %d\"\n");
    ck_assert_str_eq(capture(&log, log_report_suppressed), "");
}
END_TEST

TEST_MAIN(a_line_has_its_level_and_cannot_be_split_by_what_it_quotes,
          a_flood_is_cut_short_and_counted_and_hides_nothing_else)
