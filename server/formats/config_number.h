/* Numbers as people type them in a config: with units, in lists, and sometimes ambiguously. */
#ifndef FOG_FORMATS_CONFIG_NUMBER_H
#define FOG_FORMATS_CONFIG_NUMBER_H

#include <stddef.h>

#include "base/error.h"

/* What a number measures, and so which units may follow it. */
enum measure {
    MEASURE_COUNT, /* A whole number. */
    MEASURE_XP,    /* Likewise. */
    MEASURE_NUMBER,
    MEASURE_DEGREES,
    MEASURE_METRES,
    MEASURE_SQUARE_METRES,
    MEASURE_METRES_A_SECOND,
    MEASURE_MILLISECONDS, /* A bare number is seconds. */
    MEASURE_BYTES,
};

/* The bounds are inclusive, and written as a user would write them, since errors quote them. */
struct number_range {
    enum measure measure;
    const char *least;
    const char *most;
};

FOG_MUST_USE enum fog_status number_parse(const char *text, const struct number_range *range,
                                          double *number, struct fog_error *error);

/* Refuses a list in which a comma could mark decimals or thousands. */
FOG_MUST_USE enum fog_status number_check_commas(const char *text, struct fog_error *error);

/* From `least_count` to `most_count` numbers, with commas between them. */
FOG_MUST_USE enum fog_status number_parse_list(const char *text, const struct number_range *range,
                                               size_t least_count, size_t most_count,
                                               double *numbers, size_t *count,
                                               struct fog_error *error);

#endif
