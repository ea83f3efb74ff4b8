#include "fogctl/print.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

#include "base/array.h"
#include "base/text.h"

enum {
    GAP = 2,
};

/* A trace's clock often starts at zero, and 1970 would only confuse. */
static void format_time(int64_t time_ms, char *cell)
{
    static const int64_t year_1980_ms = INT64_C(315532800000);
    const time_t seconds = time_ms / 1000;
    struct tm fields;
    if (time_ms < year_1980_ms || gmtime_r(&seconds, &fields) == NULL) {
        snprintf(cell, PRINT_CELL_SIZE, "%.1f s", (double)time_ms / 1000);
    } else {
        strftime(cell, PRINT_CELL_SIZE, "%Y-%m-%dT%H:%M:%SZ", &fields);
    }
}

static void format_duration(int64_t duration_ms, char *cell)
{
    const int64_t seconds = duration_ms / 1000;
    const int64_t hours = seconds / 3600;
    if (hours >= 24) {
        snprintf(cell, PRINT_CELL_SIZE, "%" PRId64 " d %" PRId64 " h", hours / 24, hours % 24);
    } else if (hours > 0) {
        snprintf(cell, PRINT_CELL_SIZE, "%" PRId64 " h %" PRId64 " min", hours, seconds / 60 % 60);
    } else {
        snprintf(cell, PRINT_CELL_SIZE, "%" PRId64 " min %" PRId64 " s", seconds / 60,
                 seconds % 60);
    }
}

static void format_number(const json_t *value, enum style style, char *cell)
{
    const double number = json_number_value(value);
    if (style == STYLE_NONZERO && number == 0) {
        text_copy(cell, PRINT_CELL_SIZE, "-");
    } else if (style == STYLE_TIME) {
        format_time(json_integer_value(value), cell);
    } else if (style == STYLE_DURATION) {
        format_duration(json_integer_value(value), cell);
    } else if (style == STYLE_PERCENT) {
        /* Rounding must not claim that a map is untouched, or finished. */
        const double percent = number < 1 ? MIN_OF(number * 100, 99.99) : 100;
        snprintf(cell, PRINT_CELL_SIZE, "%s%.2f%%", percent > 0 && percent < 0.01 ? "<" : "",
                 percent > 0 ? MAX_OF(percent, 0.01) : 0);
    } else if (style == STYLE_BYTES && number < (1 << 20)) {
        snprintf(cell, PRINT_CELL_SIZE, "%.1f KiB", number / (1 << 10));
    } else if (style == STYLE_BYTES) {
        snprintf(cell, PRINT_CELL_SIZE, "%.1f MiB", number / (1 << 20));
    } else if (json_is_integer(value)) {
        snprintf(cell, PRINT_CELL_SIZE, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else {
        snprintf(cell, PRINT_CELL_SIZE, "%.7g", number);
    }
}

static const char *text_of(const json_t *value)
{
    return json_is_string(value) && json_string_length(value) > 0 ? json_string_value(value) : "-";
}

/* A list of texts as "a, b", and an object of them as "a=1, b=2". */
static void format_list(json_t *list, char *cell)
{
    size_t used = 0;
    text_copy(cell, PRINT_CELL_SIZE, "-");
    for (size_t i = 0; i < json_array_size(list) && used < PRINT_CELL_SIZE; i++) {
        used += (size_t)snprintf(cell + used, PRINT_CELL_SIZE - used, "%s%s", used ? ", " : "",
                                 text_of(json_array_get(list, i)));
    }
    for (void *at = json_object_iter(list); at != NULL && used < PRINT_CELL_SIZE;
         at = json_object_iter_next(list, at)) {
        used += (size_t)snprintf(cell + used, PRINT_CELL_SIZE - used, "%s%s=%s", used ? ", " : "",
                                 json_object_iter_key(at), text_of(json_object_iter_value(at)));
    }
    text_make_printable(cell);
}

static void format_cell(const struct field *field, const json_t *row, char *cell)
{
    json_t *value = json_object_get(row, field->key);
    if (row == NULL) {
        text_copy(cell, PRINT_CELL_SIZE, field->title);
    } else if (json_is_number(value)) {
        format_number(value, field->style, cell);
    } else if (json_is_boolean(value)) {
        text_copy(cell, PRINT_CELL_SIZE, json_is_true(value) ? "yes" : "no");
    } else if (json_is_array(value) || json_is_object(value)) {
        format_list(value, cell);
    } else {
        text_copy(cell, PRINT_CELL_SIZE, text_of(value));
        text_make_printable(cell);
    }
}

/* In terminal columns: an accent takes none, and a Chinese character two. */
static int measure(const char *cell)
{
    wchar_t wide[PRINT_CELL_SIZE];
    const size_t count = mbstowcs(wide, cell, PRINT_CELL_SIZE);
    const int width = count < PRINT_CELL_SIZE ? wcswidth(wide, count) : -1;
    return width >= 0 ? width : (int)strlen(cell);
}

void print_json(const json_t *value)
{
    json_dumpf(value, stdout, PRINT_JSON_FLAGS | JSON_INDENT(2));
    putchar('\n');
}

void print_json_line(const json_t *value)
{
    json_dumpf(value, stdout, PRINT_JSON_FLAGS);
    putchar('\n');
}

struct printed print_cell(const json_t *object, const char *key, enum style style)
{
    struct printed cell;
    format_cell(&(struct field){"-", key, style}, object, cell.text);
    return cell;
}

void print_fields(const struct field *fields, const json_t *object)
{
    int width = 0;
    for (const struct field *field = fields; field->key != NULL; field++) {
        width = MAX_OF(width, measure(field->title));
    }
    for (const struct field *field = fields; field->key != NULL; field++) {
        if (json_object_get(object, field->key) != NULL) {
            char cell[PRINT_CELL_SIZE];
            format_cell(field, object, cell);
            printf("%-*s%s\n", width + GAP, field->title, cell);
        }
    }
}

void columns_measure(struct columns *columns, const json_t *row)
{
    for (size_t i = 0; columns->fields[i].key != NULL; i++) {
        char cell[PRINT_CELL_SIZE];
        format_cell(&columns->fields[i], row, cell);
        const int width = MAX_OF(measure(cell), (int)strlen(columns->fields[i].title));
        columns->widths[i] = MAX_OF(columns->widths[i], width);
    }
}

void columns_print(const struct columns *columns, const json_t *row)
{
    int owed = 0; /* Spaces wait for the next cell, so that no line ends in them. */
    for (size_t i = 0; columns->fields[i].key != NULL; i++) {
        char cell[PRINT_CELL_SIZE];
        format_cell(&columns->fields[i], row, cell);
        const int padding = columns->widths[i] - measure(cell);
        const bool is_right = columns->fields[i].style != STYLE_TEXT;
        printf("%*s%s", owed + (is_right ? padding : 0), "", cell);
        owed = GAP + (is_right ? 0 : padding);
    }
    putchar('\n');
}

void print_table(const struct field *fields, const json_t *rows, const char *if_empty)
{
    if (json_array_size(rows) == 0) {
        puts(if_empty);
        return;
    }
    struct columns columns = {.fields = fields};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        columns_measure(&columns, json_array_get(rows, i));
    }
    columns_print(&columns, NULL);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        columns_print(&columns, json_array_get(rows, i));
    }
}

void print_ids(const json_t *ids, const char *noun, const char *more)
{
    const size_t count = json_array_size(ids);
    printf("%zu %s%s%s%s\n", count, noun, plural(count), more, count > 0 ? ":" : ".");
    for (size_t i = 0; i < count; i++) {
        puts(text_of(json_array_get(ids, i)));
    }
}
