/* One of the many runs of a sweep. */
#ifndef FOG_FAULTS_TRIAL_H
#define FOG_FAULTS_TRIAL_H

#include "support/test.h"

/* Unlike Check's assertions, it allocates nothing unless it fails, and it names the trial. */
#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            trial_fail(__FILE__, __LINE__, __VA_ARGS__);                                           \
        }                                                                                          \
    } while (0)

#define REQUIRE_OK(call) REQUIRE((call) == FOG_OK, "%s: %s", #call, error.message)

/* Whether FOG_THOROUGH asks for every trial in place of a sample. */
bool trial_is_thorough(void);

FOG_PRINTF(1) void trial_name(const char *format, ...);
FOG_PRINTF(3) _Noreturn void trial_fail(const char *file, int line, const char *format, ...);

/* Prints a figure, if thorough. */
FOG_PRINTF(1) void trial_report(const char *format, ...);

#endif
