#include "formats/config_start.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

#define SPACES " \t"

static enum fog_status refuse(const struct setting *setting, struct fog_error *error)
{
    return error_fail(error, FOG_INVALID,
                      "\"%.100s\" is not a list of points; write each as X Z or X Y Z, with a "
                      "point for decimals, and a comma and a space before the next: 12.5 40, 8 3",
                      setting->text);
}

static enum fog_status add_start(const struct setting *setting, char *text, struct fog_error *error)
{
    struct starts *starts = setting->field;
    double numbers[3];
    size_t count = 0;
    char *rest;
    for (const char *word = strtok_r(text, SPACES ",", &rest); word != NULL;
         word = strtok_r(NULL, SPACES ",", &rest)) {
        if (count > 0 && strcasecmp(word, "m") == 0) {
            continue;
        }
        if (count == COUNT_OF(numbers)) {
            return refuse(setting, error);
        }
        const enum fog_status status = number_parse(word, setting->range, &numbers[count++], error);
        if (status != FOG_OK) {
            return status;
        }
    }
    if (count < 2) {
        return count == 0 ? FOG_OK : refuse(setting, error);
    }
    if (starts->count == LIMIT_STARTS) {
        return error_fail(error, FOG_OVER_LIMIT, "the limit is %d points", LIMIT_STARTS);
    }
    starts->items[starts->count++] =
        (struct start){(float)numbers[0], count == 3 ? (float)numbers[1] : 0,
                       (float)numbers[count - 1], count == 3};
    return FOG_OK;
}

/* Whether two numbers stand with only `marks` between them. */
static bool has_between_numbers(const char *text, const char *marks)
{
    for (; *text != '\0'; text++) {
        const size_t gap = strspn(text + 1, marks);
        const char next = text[1 + gap];
        if (gap > 0 && (isdigit((unsigned char)*text) || *text == 'm') &&
            (isdigit((unsigned char)next) || next == '-' || next == '+')) {
            return true;
        }
    }
    return false;
}

/* The marks that part the points. NULL if a comma could be a decimal mark. */
static const char *find_separators(const char *text)
{
    const bool has_spaced_numbers = has_between_numbers(text, SPACES);
    if (has_between_numbers(text, ",") && (has_spaced_numbers || strstr(text, ", ") != NULL)) {
        return NULL;
    }
    return has_spaced_numbers && strpbrk(text, "([") == NULL ? ",;" : "()[];";
}

enum fog_status setting_read_starts(const struct setting *setting, struct fog_error *error)
{
    const char *separators = find_separators(setting->text);
    char copy[INI_FILE_MAX_LINE_BYTES + 1];
    text_copy(copy, sizeof copy, setting->text);
    enum fog_status status = FOG_OK;
    for (char *rest = copy; separators != NULL && rest != NULL && status == FOG_OK;) {
        status = add_start(setting, strsep(&rest, separators), error);
    }
    const struct starts *starts = setting->field;
    return status == FOG_OK && starts->count == 0 ? refuse(setting, error) : status;
}
