/* Splits a CSV file into rows of trimmed cells, with the line that each starts on. */
#ifndef FOG_FORMATS_CSV_ROWS_H
#define FOG_FORMATS_CSV_ROWS_H

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"

struct csv_row {
    const char *const *cells;
    size_t count;
    size_t filled; /* How many are not empty. */
    size_t line;
};

/* The row lasts for the call. False stops the reading. */
typedef bool csv_row_visitor(void *context, const struct csv_row *row);

/* Visits each row that is not empty, from the start of the file. `name` is for errors. */
FOG_MUST_USE enum fog_status csv_rows_read(FILE *file, const char *name, char separator,
                                           csv_row_visitor *visit, void *context,
                                           struct fog_error *error);

#endif
