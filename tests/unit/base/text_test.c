#include "base/text.h"
#include "support/test.h"

START_TEST(a_name_is_printable_utf8_within_the_limit)
{
    struct fog_error error;
    ASSERT_OK(text_check_name("Île du Nord 🗺", "name", &error));
    ASSERT_OK(text_check_name(test_format("%128d", 1), "name", &error));
    ASSERT_FAILS(text_check_name(test_format("%129d", 1), "name", &error), FOG_OVER_LIMIT, "128");
    ASSERT_FAILS(text_check_name("", "name", &error), FOG_INVALID, "empty");

    const char *broken[] = {"a\nb", "\xc0\xaf", "\xed\xa0\x80", "\xe2\x82", "\xc2\x9b", "\xff"};
    for (size_t i = 0; i < COUNT_OF(broken); i++) {
        ASSERT_FAILS(text_check_name(broken[i], "name", &error), FOG_INVALID, "UTF-8");
    }
}
END_TEST

START_TEST(an_error_stays_one_printable_line)
{
    struct fog_error error;
    error_set(&error, FOG_INVALID, "no scene \"%s\"", "é\n\x1b[2J\xff");
    error_prefix(&error, "line %d: ", 3);
    ck_assert_str_eq(error.message, "line 3: no scene \"é??[2J?\"");
}
END_TEST

START_TEST(a_number_must_be_the_whole_text)
{
    int64_t whole;
    double real;
    ck_assert(text_to_int64("9007199254740993", &whole) && whole == 9007199254740993);
    ck_assert(!text_to_int64("9223372036854775808", &whole));
    ck_assert(!text_to_int64("12 m", &whole));
    ck_assert(text_to_double("-1.5e2", &real) && real == -150);
    ck_assert(!text_to_double("nan", &real));
    ck_assert(!text_to_double("0x10", &real));
    ck_assert(!text_to_double("", &real));
}
END_TEST

START_TEST(a_slip_resembles_its_word)
{
    ck_assert(text_resembles("cell_sise", "cell_size"));
    ck_assert(text_resembles("Widht", "width"));
    ck_assert(!text_resembles("height", "width"));
}
END_TEST

TEST_MAIN(a_name_is_printable_utf8_within_the_limit, an_error_stays_one_printable_line,
          a_number_must_be_the_whole_text, a_slip_resembles_its_word)
