#include "wire/base64url.h"

#include <sodium.h>

enum {
    VARIANT = sodium_base64_VARIANT_URLSAFE_NO_PADDING
};

void base64url_append(struct buffer *out, struct bytes bytes)
{
    const size_t size_with_zero = sodium_base64_encoded_len(bytes.size, VARIANT);
    char *room = (char *)buffer_reserve(out, size_with_zero);
    if (room != NULL) {
        sodium_bin2base64(room, size_with_zero, bytes.data, bytes.size, VARIANT);
        buffer_advance(out, size_with_zero - 1);
    }
}

bool base64url_decode(struct bytes text, uint8_t *out, size_t capacity, size_t *size)
{
    /* Where char is signed, libsodium 1.0.18 reads every byte past ASCII as '_'. */
    uint8_t bits = 0;
    for (size_t i = 0; i < text.size; i++) {
        bits |= text.data[i];
    }
    /* Given an end pointer, it would stop at junk and call that success. */
    return bits < 0x80 && sodium_base642bin(out, capacity, (const char *)text.data, text.size, NULL,
                                            size, NULL, VARIANT) == 0;
}
