/* What the writing and the reading of records share. */
#ifndef FOG_ENGINE_RECORD_TAGS_H
#define FOG_ENGINE_RECORD_TAGS_H

#include "base/buffer.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "floats are copied as they lie");

/* An entry's first byte. 1 to 4 are the kinds of step. */
enum {
    TAG_END = 0,
    TAG_PAYMENT = 5,
    TAG_LEAVE = 6,
    TAG_LEASH = 7,
    TAG_RUN = 8,
    TAG_STROKE = 9,
    TAG_MARK = 10,
    TAG_DISCOVERY = 11,
    TAG_SHAPE = 12,
    TAG_SHAPED = 13,
    TAG_SHAPED_FOR_GROUP = 0x10 | TAG_SHAPED,
    TAG_KIND_BITS = 0x0f,
    TAG_HAS_TIME = 0x10,
    TAG_HAS_Y = 0x20,
    TAG_HAS_RADIUS = 0x40,
    TAG_HAS_FLOOR = 0x80,
};

enum {
    MOST_NUMBER_BYTES = 10
};

/* Returns where it ends. */
static inline uint8_t *record_put_number(uint8_t *at, uint64_t number)
{
    for (; number >= 0x80; number >>= 7) {
        *at++ = (uint8_t)(number | 0x80);
    }
    *at++ = (uint8_t)number;
    return at;
}

/* False if the bytes end first. */
static inline bool record_take_number(struct bytes *rest, uint64_t *number)
{
    *number = 0;
    for (int shift = 0; shift < 64 && rest->size > 0; shift += 7) {
        const uint8_t byte = *rest->data++;
        rest->size--;
        *number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            return true;
        }
    }
    return false;
}

#endif
