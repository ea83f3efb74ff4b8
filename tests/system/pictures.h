/* Asking the calls that feed pictures, and reading their bytes. */
#ifndef FOG_SYSTEM_PICTURES_H
#define FOG_SYSTEM_PICTURES_H

#include <sodium.h>

#include "system/keep.h"

/* The bytes last until the test ends. */
static inline const uint8_t *decode(const json_t *text, size_t size)
{
    ck_assert(json_is_string(text));
    uint8_t *bytes = (uint8_t *)test_format("%*s", (int)size, "");
    size_t decoded = 0;
    ck_assert_int_eq(sodium_base642bin(bytes, size, json_string_value(text),
                                       json_string_length(text), NULL, &decoded, NULL,
                                       sodium_base64_VARIANT_ORIGINAL),
                     0);
    ck_assert_uint_eq(decoded, size);
    return bytes;
}

/* `members` has ' for ". */
static inline const char *arguments_of(const char *members)
{
    char *text = test_format("{%s}", members);
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    return text;
}

#define ASK(peer, call, ...) peer_call(peer, call, arguments_of(test_format(__VA_ARGS__)))

static inline void expect_refusal(struct peer *peer, const char *call, const char *members,
                                  enum fog_status status, const char *part_of_message)
{
    peer_check_error(peer_try_call(peer, call, arguments_of(members))->error, status,
                     part_of_message);
}

#endif
