/* Writes protobuf from the schema's descriptors, so a new field or command is fuzzed unasked. */
#include "fuzz/tape.h"

static void put_varint(struct buffer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7) {
        buffer_append(out, &(uint8_t){(uint8_t)(value | 0x80)}, 1);
    }
    buffer_append(out, &(uint8_t){(uint8_t)value}, 1);
}

static void put_tag(struct buffer *out, const ProtobufCFieldDescriptor *field,
                    ProtobufCWireType type)
{
    put_varint(out, field->id << 3 | type);
}

static void put_bytes(struct buffer *out, const ProtobufCFieldDescriptor *field, struct bytes bytes)
{
    put_tag(out, field, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
    put_varint(out, bytes.size);
    buffer_append(out, bytes.data, bytes.size);
}

static void put_scalar(struct buffer *out, const ProtobufCFieldDescriptor *field,
                       struct bytes *tape)
{
    if (field->type == PROTOBUF_C_TYPE_STRING || field->type == PROTOBUF_C_TYPE_BYTES) {
        put_bytes(out, field, tape_text(tape, field->name));
    } else if (field->type == PROTOBUF_C_TYPE_FLOAT) {
        put_tag(out, field, PROTOBUF_C_WIRE_TYPE_32BIT);
        buffer_append(out, &(float){tape_float(tape, field->name)}, sizeof(float));
    } else if (field->type == PROTOBUF_C_TYPE_SFIXED64) {
        put_tag(out, field, PROTOBUF_C_WIRE_TYPE_64BIT);
        buffer_append(out, &(int64_t){tape_integer(tape, field->name)}, sizeof(int64_t));
    } else {
        put_tag(out, field, PROTOBUF_C_WIRE_TYPE_VARINT);
        put_varint(out, (uint64_t)tape_integer(tape, field->name));
    }
}

/* No message has more than one oneof. Gives the index of a member, or one that is past them. */
static unsigned choose_member(const ProtobufCMessageDescriptor *type, struct bytes *tape)
{
    unsigned first = 0;
    unsigned count = 0;
    for (unsigned i = 0; i < type->n_fields; i++) {
        if (type->fields[i].flags & PROTOBUF_C_FIELD_FLAG_ONEOF && count++ == 0) {
            first = i;
        }
    }
    const uint8_t choice = count > 0 ? tape_byte(tape) : TAPE_UNUSUAL;
    return choice < TAPE_UNUSUAL ? first + choice % count : type->n_fields;
}

/* NOLINTNEXTLINE(misc-no-recursion): no message holds its own kind. */
static void put_message(struct buffer *out, const ProtobufCMessageDescriptor *type,
                        struct bytes *tape)
{
    const unsigned member = choose_member(type, tape);
    /* Lists are usually of one length, since some are columns. */
    const int length = 1 + tape_byte(tape) % 4;
    for (unsigned i = 0; i < type->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &type->fields[i];
        int count = 1;
        if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
            count = i == member;
        } else if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            const uint8_t choice = tape_byte(tape);
            count = choice < TAPE_UNUSUAL ? length : choice - TAPE_UNUSUAL;
        } else if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
            count = (tape_byte(tape) < TAPE_UNUSUAL) != (strcmp(field->name, "error") == 0);
        }
        while (count-- > 0) {
            if (field->type != PROTOBUF_C_TYPE_MESSAGE) {
                put_scalar(out, field, tape);
                continue;
            }
            struct buffer inner = {0};
            put_message(&inner, field->descriptor, tape);
            put_bytes(out, field, buffer_bytes(&inner));
            buffer_free(&inner);
        }
    }
}

void *tape_message(struct bytes *tape, const ProtobufCMessageDescriptor *type, struct arena *arena)
{
    struct buffer encoded = {0};
    put_message(&encoded, type, tape);
    void *message = message_decode(arena, type, buffer_bytes(&encoded), NULL);
    buffer_free(&encoded);
    return message;
}
