#include "formats/config_number.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "formats/config.h"
#include "formats/ini_file.h"

#define DIGITS "0123456789"

static const char *const descriptions[] = {
    [MEASURE_COUNT] = "a whole number",
    [MEASURE_XP] = "a whole number",
    [MEASURE_NUMBER] = "a number, such as 0.25 or 25%",
    [MEASURE_DEGREES] = "a number of degrees, such as 45 or 45 deg",
    [MEASURE_METRES] = "a number of metres, such as 120 or 27.5 m",
    [MEASURE_SQUARE_METRES] = "a number of square metres, such as 10000 or 10000 m2",
    [MEASURE_METRES_A_SECOND] = "a number of metres a second, such as 60 or 60 m/s",
    [MEASURE_MILLISECONDS] = "a duration: a number of seconds, or a number and ms, s, min, h or d",
    [MEASURE_BYTES] = "a size, such as 512M or 2 GiB",
};

static const struct unit {
    enum measure measure;
    double factor;
    const char *names[6]; /* "" for a bare number. */
} units[] = {
    {MEASURE_COUNT, 1, {""}},
    {MEASURE_XP, 1, {"", "xp"}},
    {MEASURE_NUMBER, 1, {""}},
    {MEASURE_NUMBER, 0.01, {"%"}},
    {MEASURE_DEGREES, 1, {"", "deg", "degree", "degrees", "°"}},
    {MEASURE_METRES, 1, {"", "m", "metre", "metres", "meter", "meters"}},
    {MEASURE_METRES, 1000, {"km"}},
    {MEASURE_SQUARE_METRES, 1, {"", "m2", "m^2", "m²"}},
    {MEASURE_METRES_A_SECOND, 1, {"", "m/s"}},
    {MEASURE_MILLISECONDS, 1, {"ms"}},
    {MEASURE_MILLISECONDS, 1e3, {"", "s", "sec", "secs", "second", "seconds"}},
    {MEASURE_MILLISECONDS, 60e3, {"m", "min", "mins", "minute", "minutes"}},
    {MEASURE_MILLISECONDS, 3600e3, {"h", "hr", "hour", "hours"}},
    {MEASURE_MILLISECONDS, 86400e3, {"d", "day", "days"}},
    {MEASURE_BYTES, 1, {"", "B", "bytes"}},
    {MEASURE_BYTES, 0x1p10, {"K", "KB", "KiB"}},
    {MEASURE_BYTES, 0x1p20, {"M", "MB", "MiB"}},
    {MEASURE_BYTES, 0x1p30, {"G", "GB", "GiB"}},
    {MEASURE_BYTES, 0x1p40, {"T", "TB", "TiB"}},
};

/* NAN unless the text is a decimal number and one of the measure's units. */
static double evaluate(const char *text, enum measure measure)
{
    char *unit;
    const double number = strtod(text, &unit);
    if (unit == text || strspn(text, DIGITS "+-.eE ") < (size_t)(unit - text)) {
        return NAN;
    }
    unit += strspn(unit, " \t");
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        for (size_t j = 0; j < COUNT_OF(units[i].names) && units[i].names[j] != NULL; j++) {
            if (units[i].measure == measure && strcasecmp(unit, units[i].names[j]) == 0) {
                return number * units[i].factor;
            }
        }
    }
    return NAN;
}

static size_t count_between_digits(const char *text, const char *marks)
{
    size_t count = 0;
    for (const char *at = text; (at = strpbrk(at, marks)) != NULL; at++) {
        count += at > text && isdigit((unsigned char)at[-1]) && isdigit((unsigned char)at[1]);
    }
    return count;
}

static bool is_ascii(const char *text)
{
    while (*text != '\0' && (unsigned char)*text < 0x80) {
        text++;
    }
    return *text == '\0';
}

static enum fog_status fail_unreadable(const char *text, enum measure measure,
                                       struct fog_error *error)
{
    if (count_between_digits(text, ",") > 0) {
        return error_fail(error, FOG_INVALID,
                          "the comma in \"%.60s\" could mark decimals or thousands; write "
                          "decimals with a point (2.5) and thousands with nothing (10000)",
                          text);
    }
    const char *hint = "";
    if (count_between_digits(text, " '_") > 0 || count_between_digits(text, ".") > 1) {
        hint = "; put nothing between thousands, and commas between the numbers of a list";
    } else if (!is_ascii(text)) {
        hint = "; retype any pasted dash, quote or space, since it is not the ASCII one";
    } else if (strpbrk(text, "#;") != NULL) {
        hint = "; a comment needs a space in front of it";
    }
    return error_fail(error, FOG_INVALID, "\"%.60s\" is not %s%s", text, descriptions[measure],
                      hint);
}

static enum fog_status check_whole(const char *text, double number, struct fog_error *error)
{
    const char *point = strchr(text, '.');
    if (point != NULL && strspn(point + 1, DIGITS) == 3 && strpbrk(text, "eE") == NULL) {
        return error_fail(error, FOG_INVALID,
                          "the point in \"%.60s\" could mark decimals or thousands; write a whole "
                          "number in digits alone",
                          text);
    }
    if (number != floor(number)) {
        return error_fail(error, FOG_INVALID, "\"%.60s\" is not a whole number", text);
    }
    return FOG_OK;
}

enum fog_status number_parse(const char *text, const struct number_range *range, double *number,
                             struct fog_error *error)
{
    const double least = evaluate(range->least, range->measure);
    const double most = evaluate(range->most, range->measure);
    assert(least <= most);
    *number = evaluate(text, range->measure);
    if (isnan(*number)) {
        return fail_unreadable(text, range->measure, error);
    }
    if (*number < least || *number > most) {
        return error_fail(error, FOG_INVALID, "%.60s is out of range; it must be from %s to %s",
                          text, range->least, range->most);
    }
    const bool is_whole = range->measure == MEASURE_COUNT || range->measure == MEASURE_XP;
    return is_whole ? check_whole(text, *number, error) : FOG_OK;
}

/* "1,2,3" is plainly a list. "2,5" and "2,5, 7" are not. */
enum fog_status number_check_commas(const char *text, struct fog_error *error)
{
    const size_t tight_commas = count_between_digits(text, ",");
    const bool is_plain = tight_commas > 1 && strpbrk(text, " \t;") == NULL;
    if (tight_commas > 0 && !is_plain) {
        return error_fail(error, FOG_INVALID,
                          "a comma in \"%.100s\" could mark decimals or thousands; write numbers "
                          "as 2.5 and 10000, with a comma and a space between them",
                          text);
    }
    return FOG_OK;
}

static enum fog_status check_list(const char *text, size_t least_count, size_t most_count,
                                  size_t *count, struct fog_error *error)
{
    *count = 1;
    for (const char *at = text; (at = strchr(at, ',')) != NULL; at++) {
        *count += at[1] != '\0';
    }
    const bool fits = *count >= least_count && *count <= most_count;
    const bool is_settled = fits && least_count == most_count;
    if (!is_settled && number_check_commas(text, error) != FOG_OK) {
        return FOG_INVALID;
    }
    if (!fits) {
        return error_fail(error, FOG_INVALID,
                          "it takes %s%zu numbers with commas between them, not %zu",
                          least_count == most_count ? "" : "at most ", most_count, *count);
    }
    return FOG_OK;
}

enum fog_status number_parse_list(const char *text, const struct number_range *range,
                                  size_t least_count, size_t most_count, double *numbers,
                                  size_t *count, struct fog_error *error)
{
    enum fog_status status = check_list(text, least_count, most_count, count, error);
    char copy[INI_FILE_MAX_LINE_BYTES + 1];
    text_copy(copy, sizeof copy, text);
    char *rest = copy;
    for (size_t i = 0; i < *count && status == FOG_OK; i++) {
        status = number_parse(ini_trim(strsep(&rest, ",")), range, &numbers[i], error);
    }
    return status;
}

enum fog_status config_parse_duration(const char *text, int64_t *duration_ms,
                                      struct fog_error *error)
{
    static const struct number_range range = {MEASURE_MILLISECONDS, "0", "36500 d"};
    double number;
    const enum fog_status status = number_parse(text, &range, &number, error);
    *duration_ms = status == FOG_OK ? llround(number) : 0;
    return status;
}
