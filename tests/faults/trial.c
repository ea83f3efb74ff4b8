#include "faults/trial.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static char name[128] = "undisturbed";

#define FORMAT_INTO(text, format)                                                                  \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    vsnprintf(text, sizeof(text), format, arguments);                                              \
    va_end(arguments)

bool trial_is_thorough(void)
{
    return getenv("FOG_THOROUGH") != NULL;
}

void trial_name(const char *format, ...)
{
    FORMAT_INTO(name, format);
}

void trial_fail(const char *file, int line, const char *format, ...)
{
    char cause[1024];
    FORMAT_INTO(cause, format);
    ck_abort_msg("%s: %s:%d: %s", name, file, line, cause);
    abort();
}

void trial_report(const char *format, ...)
{
    char figure[256];
    FORMAT_INTO(figure, format);
    if (trial_is_thorough()) {
        fprintf(stderr, "%s: %s\n", tcase_name(), figure);
    }
}
