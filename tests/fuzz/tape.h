/*
 * An input read as a list of choices, from which whole messages are made.
 *
 * Mutated protobuf rarely gets past a name or a sequence number. Here most bytes choose a value
 * that suits the field, the rest an extreme or a literal one, and past its end a tape gives zeros.
 */
#ifndef FOG_FUZZ_TAPE_H
#define FOG_FUZZ_TAPE_H

#include "fuzz/target.h"
#include "wire/message.h"

enum {
    TAPE_UNUSUAL = 240 /* The least byte that chooses something unusual. */
};

uint8_t tape_byte(struct bytes *tape);

/* Up to 255 literal bytes. */
struct bytes tape_bytes(struct bytes *tape);

/* Values for a field or argument of that name. */
int64_t tape_integer(struct bytes *tape, const char *name);
float tape_float(struct bytes *tape, const char *name);
struct bytes tape_text(struct bytes *tape, const char *name);

/* Whether that name usually holds text. */
bool tape_is_text(const char *name);

/* Any message that the schema allows, in an empty arena. NULL if it is past the decoder's limit. */
void *tape_message(struct bytes *tape, const ProtobufCMessageDescriptor *type, struct arena *arena);

/* Fills in a name, and arguments that the caller frees. */
void tape_call(struct bytes *tape, Fog__Call *call);

/* Tapes of usual choices. */
void tape_sow(const struct fuzz_target *target, fuzz_sower *sower);

#endif
