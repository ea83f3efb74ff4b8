/* Decoding untrusted protobuf in bounded memory, and errors in their protocol form. */
#ifndef FOG_WIRE_MESSAGE_H
#define FOG_WIRE_MESSAGE_H

#include <fog.pb-c.h>

#include "base/buffer.h"
#include "base/error.h"

/* Owns one decoded message. Empty when zeroed. */
struct arena {
    struct arena_chunk *chunks;
    size_t allocated_bytes;
};

/*
 * Decodes into an empty arena, which may grow to a small multiple of the input and no further. The
 * message borrows nothing from `input`. NULL, with the arena empty again, on failure.
 *
 * What protobuf-c leaves to the reader: a sub-message may be NULL, an enum may hold any number, and
 * a string ends at its first zero byte and may not be UTF-8.
 */
void *message_decode(struct arena *arena, const ProtobufCMessageDescriptor *descriptor,
                     struct bytes input, struct fog_error *error);

void arena_free(struct arena *arena);

/* Appends the message, with no length in front. */
void message_encode(struct buffer *out, const ProtobufCMessage *message);

/* The result borrows the error's message. */
Fog__Error message_from_error(const struct fog_error *error);

/* Never yields FOG_OK, whatever the peer sent. `message` may be NULL. */
enum fog_status message_to_error(const Fog__Error *message, struct fog_error *error);

#endif
