/* What every test program uses. Tests run from the project's root, each in its own process. */
#ifndef FOG_SUPPORT_TEST_H
#define FOG_SUPPORT_TEST_H

#include <check.h>
#include <string.h>

#include "base/array.h"
#include "base/error.h"

/* Ends a test file. A test that is left off the list draws an unused-variable warning. */
#define TEST_MAIN(...)                                                                             \
    int main(void)                                                                                 \
    {                                                                                              \
        const TTest *const tests[] = {__VA_ARGS__};                                                \
        return test_run(__FILE__, tests, COUNT_OF(tests));                                         \
    }

/* For a call that returns a status, where a `struct fog_error error` is in scope. */
#define ASSERT_OK(call) ck_assert_msg((call) == FOG_OK, "%s: %s", #call, error.message)

#define ASSERT_FAILS(call, status, part_of_message)                                                \
    do {                                                                                           \
        ck_assert_int_eq(call, status);                                                            \
        ASSERT_CONTAINS(error.message, part_of_message);                                           \
    } while (0)

#define ASSERT_CONTAINS(text, part)                                                                \
    ck_assert_msg(strstr(text, part) != NULL, "\"%.1500s\" lacks \"%s\"", text, part)

/* FOG_TEST=NAME in the environment runs only the tests whose name contains NAME. */
int test_run(const char *name, const TTest *const *tests, size_t count);

/* Formats text that lasts until the test ends. */
FOG_PRINTF(1) char *test_format(const char *format, ...);

/* A path in the test's own empty folder, which is removed afterwards. */
char *test_path(const char *name);

/* Writes a file in that folder, and returns its path. */
char *test_write(const char *name, const char *text);

/* A text file's contents. */
char *test_read(const char *path);

/* Polls until the condition holds, and fails the test if that takes a minute. */
#define WAIT_UNTIL(condition)                                                                      \
    for (int polls = 0; !(condition); polls++) {                                                   \
        test_pause(polls, #condition);                                                             \
    }

void test_pause(int polls, const char *condition);

/* A path in the outside data, which is not part of the project. If absent: NULL, and says so. */
char *test_outside_data(const char *name);

#endif
