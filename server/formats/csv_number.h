/* Numbers and flags as spreadsheets spell them: -1.5, 1 234,5, 1,234.5, (12), 1E+03, TRUE. */
#ifndef FOG_FORMATS_CSV_NUMBER_H
#define FOG_FORMATS_CSV_NUMBER_H

#include <stdbool.h>

#include "base/error.h"
#include "formats/csv_habit.h"

enum {
    CSV_NUMBER_SIZE = 96
};

/* Respells a number as strtod reads it. False if it is not a number. */
FOG_MUST_USE bool csv_number_respell(const char *text, struct csv_habits *habits,
                                     char plain[CSV_NUMBER_SIZE]);

/* Reads yes, no, true, false, 1, 0 and the like. An empty cell is no. */
FOG_MUST_USE bool csv_flag_parse(const char *text, bool *flag);

#endif
