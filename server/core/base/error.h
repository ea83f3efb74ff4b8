/*
 * Failure, reported as a status for the program and a sentence for the person.
 *
 * A function that can fail returns an enum fog_status. If it takes a struct fog_error, it fills
 * that in whenever it fails. The error may be NULL.
 */
#ifndef FOG_BASE_ERROR_H
#define FOG_BASE_ERROR_H

#include "base/status.h"

#define FOG_MUST_USE __attribute__((warn_unused_result))
#define FOG_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Control characters and broken UTF-8 become '?', so a message may quote any user's text. */
FOG_PRINTF(3)
void error_set(struct fog_error *error, enum fog_status status, const char *format, ...);

/* Sets the error and yields `status`. A macro, so that static analysis sees what it yields. */
#define error_fail(error, status, ...)                                                             \
    (error_set(error, status, __VA_ARGS__), (enum fog_status)(status))
#define error_no_memory(error) error_fail(error, FOG_NO_MEMORY, "out of memory")

/* Puts context such as "world.ini:14: " in front of the message. */
FOG_PRINTF(2) void error_prefix(struct fog_error *error, const char *format, ...);

/* A stable lower-case word, such as "over_limit". */
const char *error_status_name(enum fog_status status);

#endif
