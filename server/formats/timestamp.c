#include "formats/timestamp.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "base/array.h"

enum {
    MINUTE_MS = 60 * 1000,
    HOUR_MS = 60 * MINUTE_MS,
};

struct date {
    int year;
    int month; /* From 1. */
    int day;
};

/* Takes up to `most` digits, and says how many there were. */
static int take_digits(const char **text, int most, int *value)
{
    int count = 0;
    for (*value = 0; count < most && isdigit((unsigned char)**text); count++) {
        *value = *value * 10 + (*(*text)++ - '0');
    }
    return count;
}

static bool take_word(const char **text, const char *word)
{
    const bool found = strncasecmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

static void skip_any(const char **text, const char *marks)
{
    do {
        *text += strspn(*text, marks);
    } while (take_word(text, "\u202f") || take_word(text, "\u00a0"));
}

/* Takes one of the names, or three or more of its first letters. Counts from 1; 0 is none. */
static int take_name(const char **text, const char *const *names, size_t count)
{
    size_t letters = 0;
    while (isalpha((unsigned char)(*text)[letters])) {
        letters++;
    }
    for (size_t i = 0; letters >= 3 && i < count; i++) {
        if (strncasecmp(*text, names[i], letters) == 0) {
            *text += letters;
            return (int)i + 1;
        }
    }
    return 0;
}

static int take_month_name(const char **text)
{
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    return take_name(text, names, COUNT_OF(names));
}

static void skip_weekday(const char **text)
{
    static const char *const names[] = {"monday", "tuesday",  "wednesday", "thursday",
                                        "friday", "saturday", "sunday"};
    if (take_name(text, names, COUNT_OF(names)) > 0) {
        skip_any(text, ", ");
    }
}

/* Nobody puts the month first between points; between slashes or dashes, half the world does. */
static bool is_month_first(int first, int second, char mark, struct csv_habits *habits)
{
    if (mark == '.' || first == second) {
        return false;
    }
    if (first > 12 || second > 12) {
        habits->shown |= first > 12 ? HABIT_DAY_FIRST : HABIT_MONTH_FIRST;
        return first <= 12;
    }
    return csv_habit_choose(habits, HABITS_OF_DATES, HABIT_DAY_FIRST) == HABIT_MONTH_FIRST;
}

static bool take_date(const char **text, struct csv_habits *habits, struct date *date)
{
    int parts[3];
    int digits[3]; /* 0 for a month's name. */
    char mark = '\0';
    for (int i = 0; i < 3; i++) {
        if (i > 0) {
            mark = **text;
            skip_any(text, "-/., ");
        }
        digits[i] = take_digits(text, i == 0 ? 8 : 4, &parts[i]);
        if (digits[i] == 8) {
            *date = (struct date){parts[0] / 10000, parts[0] / 100 % 100, parts[0] % 100};
            return true;
        }
        if (digits[i] == 0 && (i == 2 || (parts[i] = take_month_name(text)) == 0)) {
            return false;
        }
    }
    if (digits[0] == 4) {
        *date = (struct date){parts[0], parts[1], parts[2]};
        return true;
    }
    const int century = digits[2] == 4 ? 0 : parts[2] < 69 ? 2000 : 1900;
    const bool month_first =
        digits[0] == 0 || (digits[1] > 0 && is_month_first(parts[0], parts[1], mark, habits));
    *date = (struct date){century + parts[2], parts[month_first ? 0 : 1], parts[month_first]};
    return (digits[2] == 2 || digits[2] == 4) && digits[0] + digits[1] > 0;
}

static bool date_to_ms(struct date date, int64_t *time_ms)
{
    struct tm fields = {.tm_year = date.year - 1900, .tm_mon = date.month - 1, .tm_mday = date.day};
    *time_ms = (int64_t)timegm(&fields) * 1000;
    /* timegm turns 30 February into a day in March. */
    return fields.tm_mon == date.month - 1 && fields.tm_mday == date.day;
}

static int take_fraction_ms(const char **text)
{
    if ((**text != '.' && **text != ',') || !isdigit((unsigned char)(*text)[1])) {
        return 0;
    }
    (*text)++;
    int tenths_of_ms;
    for (int digits = take_digits(text, 4, &tenths_of_ms); digits < 4; digits++) {
        tenths_of_ms *= 10;
    }
    *text += strspn(*text, "0123456789");
    return (tenths_of_ms + 5) / 10;
}

static bool take_clock(const char **text, int most_hours, int64_t *time_ms)
{
    int hours;
    int minutes;
    int seconds = 0;
    const bool is_compact = strspn(*text, "0123456789") >= 4;
    if (take_digits(text, is_compact ? 2 : 3, &hours) == 0 ||
        (!is_compact && !take_word(text, ":")) || take_digits(text, 2, &minutes) != 2) {
        return false;
    }
    int fraction_ms = 0;
    if (is_compact ? isdigit((unsigned char)**text) != 0 : take_word(text, ":")) {
        if (take_digits(text, 2, &seconds) != 2) {
            return false;
        }
        fraction_ms = take_fraction_ms(text);
    }
    skip_any(text, " ");
    const bool is_afternoon = take_word(text, "pm") || take_word(text, "p.m.");
    if (is_afternoon || take_word(text, "am") || take_word(text, "a.m.")) {
        if (hours > 12) {
            return false;
        }
        hours = hours % 12 + (is_afternoon ? 12 : 0);
    }
    *time_ms = (int64_t)hours * HOUR_MS + minutes * MINUTE_MS + seconds * 1000 + fraction_ms;
    return hours <= most_hours && minutes < 60 && seconds <= 60;
}

static bool take_zone(const char **text, int *offset_ms)
{
    skip_any(text, " ");
    if (take_word(text, "Z")) {
        return true;
    }
    if (!take_word(text, "UTC")) {
        take_word(text, "GMT");
    }
    const int sign = take_word(text, "+") ? 1 : take_word(text, "-") ? -1 : 0;
    if (sign == 0) {
        return true;
    }
    int hours;
    int minutes;
    const int hour_digits = take_digits(text, 2, &hours);
    take_word(text, ":");
    const int minute_digits = take_digits(text, 2, &minutes);
    *offset_ms = sign * (hours * HOUR_MS + minutes * MINUTE_MS);
    return hour_digits > 0 && minute_digits != 1 && hours < 24 && minutes < 60;
}

/* 12:34 could be hours or minutes, so it needs either seconds or a fraction after it. */
static bool parse_elapsed(const char *text, int64_t *time_ms)
{
    if (strchr(text, ':') != strrchr(text, ':')) {
        return take_clock(&text, 999, time_ms) && *text == '\0';
    }
    int minutes;
    int seconds;
    if (take_digits(&text, 3, &minutes) == 0 || !take_word(&text, ":") ||
        take_digits(&text, 2, &seconds) != 2 || *text == '\0') {
        return false;
    }
    *time_ms = minutes * MINUTE_MS + seconds * 1000 + take_fraction_ms(&text);
    return *text == '\0' && seconds < 60;
}

bool timestamp_parse(const char *text, struct csv_habits *habits, int64_t *time_ms)
{
    if (text[strspn(text, "0123456789")] == ':') {
        return parse_elapsed(text, time_ms);
    }
    struct date date;
    skip_weekday(&text);
    if (!take_date(&text, habits, &date) || !date_to_ms(date, time_ms)) {
        return false;
    }
    skip_any(&text, "Tt_, ");
    int64_t clock_ms = 0;
    int offset_ms = 0;
    if (*text != '\0' && !(take_clock(&text, 24, &clock_ms) && take_zone(&text, &offset_ms))) {
        return false;
    }
    *time_ms += clock_ms - offset_ms;
    return *text == '\0';
}
