/* Dates and clock times as loggers and spreadsheets spell them. */
#ifndef FOG_FORMATS_TIMESTAMP_H
#define FOG_FORMATS_TIMESTAMP_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "formats/csv_habit.h"

/*
 * Reads ISO 8601, 02.01.2024 15:04, 1/2/24 3:04:05 PM, Tue, 2 Jan 2024 15:04:05 GMT and the like,
 * as time since 1970. Without a zone it is UTC. A bare 1:02:03.5 or 02:03.5 is time since zero.
 */
FOG_MUST_USE bool timestamp_parse(const char *text, struct csv_habits *habits, int64_t *time_ms);

#endif
