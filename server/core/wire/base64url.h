/* Base64 as JSON Web Tokens and Keys use it: the URL-safe alphabet, with no padding. */
#ifndef FOG_WIRE_BASE64URL_H
#define FOG_WIRE_BASE64URL_H

#include "base/buffer.h"

void base64url_append(struct buffer *out, struct bytes bytes);

/* False unless all of the text is the one encoding of at most `capacity` bytes. */
bool base64url_decode(struct bytes text, uint8_t *out, size_t capacity, size_t *size);

#endif
