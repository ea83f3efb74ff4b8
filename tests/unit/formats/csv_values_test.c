#include <time.h>

#include "base/random.h"
#include "formats/csv_number.h"
#include "formats/timestamp.h"
#include "support/test.h"

static const int64_t JANUARY_31_MS = 1706725805000; /* 2024-01-31T18:30:05Z */

START_TEST(plain_spellings_need_no_guess)
{
    static const char *const cases[][2] = {
        {"12", "12"},
        {"-1.5", "-1.5"},
        {"+1,5", "1.5"},
        {"0,125", "0.125"},
        {"1234,567", "1234.567"},
        {"1,234.5", "1234.5"},
        {"1.234,5", "1234.5"},
        {"1,234,567", "1234567"},
        {"1.234.567", "1234567"},
        {"1 234,5", "1234.5"},
        {"1\u202f234", "1234"},
        {"1'234.567", "1234.567"},
        {"12,34,567", "1234567"},
        {"\u22123", "-3"},
        {"(12.5)", "-12.5"},
        {"1,234E+03", "1.234E+03"},
        {".5", ".5"},
        {"5.", "5."},
        {"7.5-", "-7.5"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct csv_habits habits = {0};
        char plain[CSV_NUMBER_SIZE];
        ck_assert_msg(csv_number_respell(cases[i][0], &habits, plain), "%s", cases[i][0]);
        ck_assert_str_eq(plain, cases[i][1]);
        ck_assert_uint_eq(habits.guessed, 0);
    }
}
END_TEST

START_TEST(other_text_is_not_a_number)
{
    static const char *const cases[] = {"",      "-",   ".",     "nan",        "inf",  "0x10", "1e",
                                        "1.2.3", "1 2", "1,2,3", "01.02.2024", "12 m", "(1",   "'"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char plain[CSV_NUMBER_SIZE];
        ck_assert_msg(!csv_number_respell(cases[i], &(struct csv_habits){0}, plain), "%s",
                      cases[i]);
    }
}
END_TEST

START_TEST(a_known_habit_settles_a_lone_mark)
{
    char plain[CSV_NUMBER_SIZE];
    struct csv_habits habits = {.known = HABIT_DECIMAL_POINT};
    ck_assert(csv_number_respell("1,234", &habits, plain));
    ck_assert_str_eq(plain, "1234");
    habits.known = HABIT_DECIMAL_COMMA;
    ck_assert(csv_number_respell("1,234", &habits, plain));
    ck_assert_str_eq(plain, "1.234");
    ck_assert_uint_eq(habits.guessed, 0);
}
END_TEST

static int64_t parse_time(const char *text)
{
    struct csv_habits habits = {0};
    int64_t time_ms;
    ck_assert_msg(timestamp_parse(text, &habits, &time_ms), "%s", text);
    ck_assert_uint_eq(habits.guessed, 0);
    return time_ms;
}

START_TEST(one_moment_has_many_spellings)
{
    static const char *const cases[] = {
        "2024-01-31T18:30:05Z",
        "2024-01-31 18:30:05",
        "2024-01-31t18:30:05.000z",
        "2024-01-31T19:30:05+01:00",
        "2024-01-31 13:00:05 -0530",
        "2024-02-01T03:30:05+09",
        "20240131T183005Z",
        "2024/01/31 18:30:05 UTC",
        "31.01.2024 18:30:05",
        "31/01/2024, 18:30:05",
        "1/31/24 6:30:05 PM",
        "Wed, 31 Jan 2024 18:30:05 GMT",
        "January 31, 2024 6:30:05\u202fpm",
        "31-Jan-24 18:30:05",
        "2024-01-31 18:30:04,999999",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_msg(parse_time(cases[i]) == JANUARY_31_MS, "%s", cases[i]);
    }
    ck_assert_int_eq(parse_time("2024-01-31 18:30"), JANUARY_31_MS - 5000);
    ck_assert_int_eq(parse_time("1/1/1970 12:00:01.25 AM"), 1250);
    ck_assert_int_eq(parse_time("1970-01-02"), 86400000);
    ck_assert_int_eq(parse_time("25:00:01.5"), 90001500);
    ck_assert_int_eq(parse_time("02:03.5"), 123500);
}
END_TEST

START_TEST(impossible_times_are_refused)
{
    static const char *const cases[] = {
        "2023-02-29", "2024-13-01", "2024-01-31T25:00:00",     "2024-01-31T18:60", "13/13/2024",
        "12:34",      "Jan Feb 24", "2024-01-31 18:30:05 CET", "2024-01",          "soon",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t time_ms;
        ck_assert_msg(!timestamp_parse(cases[i], &(struct csv_habits){0}, &time_ms), "%s",
                      cases[i]);
    }
}
END_TEST

START_TEST(random_moments_survive_strftime)
{
    struct random random = {1};
    for (int i = 0; i < 2000; i++) {
        const time_t moment = random_below(&random, UINT32_MAX);
        struct tm fields;
        char texts[3][64];
        gmtime_r(&moment, &fields);
        strftime(texts[0], sizeof texts[0], "%FT%T%z", &fields);
        strftime(texts[1], sizeof texts[1], "%A, %B %d, %Y %I:%M:%S %p", &fields);
        strftime(texts[2], sizeof texts[2], "%d.%m.%Y %T", &fields);
        ck_assert_int_eq(parse_time(texts[i % 3]), moment * 1000);
    }
}
END_TEST

TEST_MAIN(plain_spellings_need_no_guess, other_text_is_not_a_number,
          a_known_habit_settles_a_lone_mark, one_moment_has_many_spellings,
          impossible_times_are_refused, random_moments_survive_strftime)
