#include "formats/ini_file.h"

#include "base/random.h"
#include "formats/file.h"
#include "support/test.h"

static struct fog_error error;

/* What was read, on one line, or the error without its folder. */
static const char *outline_of(const char *path)
{
    struct ini_file file;
    const bool is_read = ini_file_read(&file, path, &error) == FOG_OK;
    const char *outline = is_read ? "" : error.message + strlen(test_path(""));
    for (size_t i = 0; is_read && i < file.sections.count; i++) {
        const struct ini_section *section = &file.sections.items[i];
        outline = test_format("%s[%s|%s]", outline, section->kind, section->name);
        for (size_t j = 0; j < section->entries.count; j++) {
            const struct ini_entry *entry = &section->entries.items[j];
            outline = test_format("%s%d:%s=%s|", outline, entry->line, entry->key, entry->value);
        }
    }
    ini_file_free(&file);
    return outline;
}

static const char *outline(const char *text)
{
    return outline_of(test_write("a.ini", text));
}

START_TEST(every_way_of_typing_a_file_reads_alike)
{
    static const char *const starts[] = {"", "\xef\xbb\xbf"};
    static const char *const ends[] = {"\n", "\r\n", "\r"};
    static const char *const gaps[] = {"", " ", "\t", "  \t ", "\xc2\xa0"};
    static const char *const quotes[] = {"", "\"", "'"};
    static const char *const comments[] = {"", " ", " # it's \"x\" = [y]", "\t; z"};
    static const char *const signs[] = {"=", ":"};
    struct random random = {3};
#define ANY(choices) (choices)[random_below(&random, COUNT_OF(choices))]
    for (int round = 0; round < 300; round++) {
        const char *end = ANY(ends);
        const char *quote = ANY(quotes);
        const char *text = test_format("%s%s[%sscene %sBoss [a]%s%s]%s%s", ANY(starts), ANY(gaps),
                                       ANY(gaps), quote, quote, ANY(gaps), ANY(comments), end);
        text = test_format("%s%s%s", text, ANY(comments), end);
        for (int i = 0; i < 2; i++) {
            text = test_format("%s%sk%d%s%s%s%s[::1]:7 a#b%s%s%s", text, ANY(gaps), i, ANY(gaps),
                               ANY(signs), ANY(gaps), quote, quote, ANY(comments),
                               i == 0 || round % 2 == 0 ? end : "");
        }
        ck_assert_str_eq(outline(text), "[scene|Boss [a]]3:k0=[::1]:7 a#b|4:k1=[::1]:7 a#b|");
    }
}
END_TEST

START_TEST(quotes_keep_spaces_and_comment_marks)
{
    ck_assert_str_eq(outline("[a]\nk = \" x ; y # z\" ; gone\nl = ; gone\nm = it's"),
                     "[a|]2:k= x ; y # z|3:l=|4:m=it's|");
}
END_TEST

START_TEST(empty_sections_long_names_and_long_lines_are_kept)
{
    ck_assert_str_eq(outline(test_format("[a %0128d]\n[b]\n", 7)),
                     test_format("[a|%0128d][b|]", 7));
    const char *longest = test_format("k=%08190d", 7);
    ck_assert(strcmp(outline(test_format("[a]\n;%09000d\n%s\nl=1", 0, longest)),
                     test_format("[a|]3:%s|4:l=1|", longest)) == 0);
    ASSERT_CONTAINS(outline(test_format("[a]\n%s0\n", longest)),
                    "a.ini:2: the line has 8193 bytes; the limit is 8192");
}
END_TEST

START_TEST(the_first_broken_line_is_named)
{
    ASSERT_CONTAINS(outline("[a]\n\nwidth 5\nk = \"\n"), "a.ini:3: this line is not KEY = VALUE");
    ASSERT_CONTAINS(outline("[a]\r\nk = 'x\r\nwidth 5"), "a.ini:2: the value of k starts with a");
    ASSERT_CONTAINS(outline("[a\nk = 1"), "a.ini:1: a section's heading must end with ]");
    ASSERT_CONTAINS(outline("[a] k = 1"), "a.ini:1: a section's heading must end with ]");
    ASSERT_CONTAINS(outline("k = 1\n[a]"), "a.ini:1: k needs a heading above it");
}
END_TEST

START_TEST(utf_16_is_named_as_the_cause)
{
    const uint8_t text[] = {0xff, 0xfe, '[', 0, 'a', 0, ']', 0};
    ASSERT_OK(file_replace(test_path("a.ini"), (struct bytes){text, sizeof text}, &error));
    ASSERT_CONTAINS(outline_of(test_path("a.ini")), "as UTF-16 does; save it as UTF-8");
}
END_TEST

TEST_MAIN(every_way_of_typing_a_file_reads_alike, quotes_keep_spaces_and_comment_marks,
          empty_sections_long_names_and_long_lines_are_kept, the_first_broken_line_is_named,
          utf_16_is_named_as_the_cause)
