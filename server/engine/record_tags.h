/* What the writing and the reading of records share. */
#ifndef FOG_ENGINE_RECORD_TAGS_H
#define FOG_ENGINE_RECORD_TAGS_H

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
    TAG_KIND_BITS = 0x0f,
    TAG_HAS_TIME = 0x10,
    TAG_HAS_Y = 0x20,
    TAG_HAS_RADIUS = 0x40,
    TAG_HAS_FLOOR = 0x80,
};

#endif
