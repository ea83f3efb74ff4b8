/*
 * A CSV file with named columns, as spreadsheets and loggers save it.
 *
 * The separator is whichever makes the wanted header appear. Titles above the header, comments,
 * empty rows and repeated headers are passed over, and so are columns that nobody asked for.
 */
#ifndef FOG_FORMATS_CSV_TABLE_H
#define FOG_FORMATS_CSV_TABLE_H

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"

enum {
    CSV_TABLE_MAX_COLUMNS = 16
};

struct csv_column {
    const char *name;
    const char *unit; /* Allowed as in "x (m)", or in a row under the header. May be NULL. */
    bool is_required;
};

/* first_xp is also named by "First XP" and "firstXp". */
bool csv_column_is_named(const struct csv_column *column, const char *cell);

struct csv_table {
    FILE *file;
    const char *name;
    const struct csv_column *columns;
    size_t column_count;
    char separator;
    size_t header_line;
};

/* `cells` has one for each wanted column: NULL if the header lacks it, else perhaps empty. */
typedef enum fog_status csv_table_visitor(void *context, const char *const *cells, size_t line,
                                          struct fog_error *error);

/* Finds the header. "-" is standard input. Borrows the path and the columns. */
FOG_MUST_USE enum fog_status csv_table_open(struct csv_table *table, const char *path,
                                            const struct csv_column *columns, size_t column_count,
                                            struct fog_error *error);

/* Visits every row of data, as often as called. A visitor's error gets "PATH:LINE: " in front. */
FOG_MUST_USE enum fog_status csv_table_read(const struct csv_table *table, csv_table_visitor *visit,
                                            void *context, struct fog_error *error);

void csv_table_close(struct csv_table *table);

#endif
