/* Messages on a byte stream: four bytes of length, little-endian, then that much protobuf. */
#ifndef FOG_WIRE_FRAME_H
#define FOG_WIRE_FRAME_H

#include <fog.pb-c.h>

#include "base/buffer.h"
#include "base/error.h"

enum {
    FRAME_HEADER_BYTES = 4
};

/* Appends the message as a frame. The caller keeps it within the limit. */
void frame_write(struct buffer *out, const ProtobufCMessage *message);

/*
 * Finds the frame at the front of `input`. While it is incomplete, `body->data` is NULL; once done
 * with it, consume FRAME_HEADER_BYTES + body->size. A length past `limit_bytes` fails at once.
 */
FOG_MUST_USE enum fog_status frame_peek(struct bytes input, size_t limit_bytes, struct bytes *body,
                                        struct fog_error *error);

#endif
