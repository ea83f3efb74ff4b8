/* One row of a trace, from text to a sample. */
#ifndef FOG_FORMATS_TRACE_ROW_H
#define FOG_FORMATS_TRACE_ROW_H

#include "formats/csv_number.h"
#include "formats/csv_table.h"
#include "formats/trace.h"

enum trace_column {
    TRACE_TIME,
    TRACE_CHARACTER,
    TRACE_X,
    TRACE_Y,
    TRACE_Z,
    TRACE_RADIUS,
    TRACE_TELEPORTED,
    TRACE_BLIND,
    TRACE_COLUMN_COUNT,
};

extern const struct csv_column trace_columns[TRACE_COLUMN_COUNT];

/* What the rows so far have shown. Zeroed, but for the options and any known habits. */
struct trace_dialect {
    const struct trace_options *options;
    struct csv_habits habits[TRACE_COLUMN_COUNT];
    struct {
        size_t line;
        char text[CSV_NUMBER_SIZE];
    } first_guesses[TRACE_COLUMN_COUNT];
    bool has_seconds;
    bool has_dates;
};

/* The character is 0 if it hangs on a guess: settle the guesses and parse again. */
FOG_MUST_USE enum fog_status trace_row_parse(struct trace_dialect *dialect,
                                             const char *const *cells, size_t line,
                                             struct trace_sample *sample, struct fog_error *error);

/* Makes every guessed habit known, or fails at the first value that the file leaves open. */
FOG_MUST_USE enum fog_status trace_dialect_settle(struct trace_dialect *dialect,
                                                  const struct csv_table *table,
                                                  bool *must_parse_again, struct fog_error *error);

#endif
