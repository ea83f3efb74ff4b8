#include "engine/record.h"

#include <math.h>
#include <string.h>

#include "base/array.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "floats are copied as they lie");

/* An entry's first byte. 1 to 4 are the kinds of step. */
enum {
    TAG_END = 0,
    TAG_PAYMENT = 5,
    TAG_LEAVE = 6,
    TAG_LEASH = 7,
    TAG_KIND_BITS = 0x0f,
    TAG_HAS_TIME = 0x10,
    TAG_HAS_Y = 0x20,
    TAG_HAS_RADIUS = 0x40,
    TAG_HAS_FLOOR = 0x80,
};

enum {
    MOST_ENTRY_BYTES = 128 /* With a record's header before it. */
};

static uint8_t *put_number(uint8_t *at, uint64_t number)
{
    for (; number >= 0x80; number >>= 7) {
        *at++ = (uint8_t)(number | 0x80);
    }
    *at++ = (uint8_t)number;
    return at;
}

static uint8_t *put_signed(uint8_t *at, int64_t number)
{
    return put_number(at, number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1);
}

static uint8_t *put_raw(uint8_t *at, const void *value, size_t size)
{
    memcpy(at, value, size);
    return at + size;
}

struct record_writer record_open(struct buffer *out, uint64_t number, uint32_t scene,
                                 uint64_t stream, uint64_t instance)
{
    return (struct record_writer){
        .out = out,
        .number = number,
        .last = {.stream = stream, .place = {.scene = scene, .instance = instance}},
    };
}

/* Where the rest of the entry goes, or NULL if the buffer has failed. */
static uint8_t *begin_entry(struct record_writer *writer, unsigned tag, int64_t character)
{
    uint8_t *at = buffer_reserve(writer->out, MOST_ENTRY_BYTES);
    if (at == NULL) {
        return NULL;
    }
    if (!writer->has_begun) {
        writer->has_begun = true;
        at = put_number(at, writer->number);
        at = put_number(at, writer->last.place.scene);
        at = put_number(at, writer->last.stream);
        at = put_number(at, writer->last.place.instance);
    }
    *at++ = (uint8_t)tag;
    return put_number(at, (uint64_t)character);
}

static void end_entry(struct record_writer *writer, const uint8_t *end)
{
    buffer_advance(writer->out, (size_t)(end - writer->out->data) - writer->out->size);
}

void record_write_step(struct record_writer *writer, const struct step *step)
{
    const struct place *place = &step->place;
    const struct place *last = &writer->last.place;
    const unsigned tag = step->kind | (place->time_ms != last->time_ms ? TAG_HAS_TIME : 0) |
                         (place->y != last->y ? TAG_HAS_Y : 0) |
                         (step->radius != writer->last.radius ? TAG_HAS_RADIUS : 0) |
                         (place->floor != last->floor ? TAG_HAS_FLOOR : 0);
    uint8_t *at = begin_entry(writer, tag, step->character);
    if (at == NULL) {
        return;
    }
    at = put_raw(at, &place->x, sizeof place->x);
    at = put_raw(at, &place->z, sizeof place->z);
    at = tag & TAG_HAS_TIME ? put_signed(at, place->time_ms - last->time_ms) : at;
    at = tag & TAG_HAS_Y ? put_raw(at, &place->y, sizeof place->y) : at;
    at = tag & TAG_HAS_RADIUS ? put_raw(at, &step->radius, sizeof step->radius) : at;
    at = tag & TAG_HAS_FLOOR ? put_number(at, place->floor) : at;
    end_entry(writer, at);
    writer->last = *step;
}

void record_write_payment(struct record_writer *writer, const struct payment *payment)
{
    uint8_t *at = begin_entry(writer, TAG_PAYMENT, payment->character);
    if (at == NULL) {
        return;
    }
    at = put_signed(at, payment->total_xp);
    at = put_number(at, payment->last_award);
    at = put_number(at, payment->progress.resets);
    at = put_signed(at, payment->progress.xp);
    at = put_number(at, payment->progress.ground_awards);
    end_entry(writer, put_raw(at, &payment->progress.paid_area, sizeof(double)));
}

void record_write_leave(struct record_writer *writer, int64_t character)
{
    const uint8_t *at = begin_entry(writer, TAG_LEAVE, character);
    if (at != NULL) {
        end_entry(writer, at);
    }
}

struct bytes record_pack_leash(const struct leash *leash)
{
    struct bytes bytes = {(const uint8_t *)leash, sizeof *leash};
    while (bytes.size > 0 && bytes.data[bytes.size - 1] == 0) {
        bytes.size--;
    }
    return bytes;
}

bool record_unpack_leash(struct bytes bytes, struct leash *leash)
{
    *leash = (struct leash){0};
    if (bytes.size > 0 && bytes.size <= sizeof *leash) {
        memcpy(leash, bytes.data, bytes.size);
    }
    return bytes.size <= sizeof *leash;
}

void record_write_leash(struct record_writer *writer, int64_t character, const struct leash *leash)
{
    const struct bytes bytes = record_pack_leash(leash);
    uint8_t *at = begin_entry(writer, TAG_LEASH, character);
    if (at != NULL) {
        end_entry(writer, put_number(at, bytes.size));
        buffer_append(writer->out, bytes.data, bytes.size);
    }
}

bool record_close(struct record_writer *writer)
{
    if (writer->has_begun) {
        buffer_append(writer->out, &(uint8_t){TAG_END}, 1);
    }
    return writer->has_begun;
}

/* Past the end, the reader is damaged and every value is 0. */
static void get_raw(struct record_reader *reader, void *value, size_t size)
{
    if (reader->rest.size < size) {
        reader->is_damaged = true;
        memset(value, 0, size);
        return;
    }
    memcpy(value, reader->rest.data, size);
    reader->rest.data += size;
    reader->rest.size -= size;
}

static uint64_t get_number(struct record_reader *reader)
{
    uint64_t number = 0;
    uint8_t byte = 0x80;
    for (int shift = 0; shift < 64 && byte >= 0x80; shift += 7) {
        get_raw(reader, &byte, 1);
        number |= (uint64_t)(byte & 0x7f) << shift;
    }
    return number;
}

static int64_t get_signed(struct record_reader *reader)
{
    const uint64_t number = get_number(reader);
    return (int64_t)(number & 1 ? ~(number >> 1) : number >> 1);
}

static float get_float(struct record_reader *reader)
{
    float value;
    get_raw(reader, &value, sizeof value);
    reader->is_damaged |= !isfinite(value);
    return value;
}

static void read_header(struct record_reader *reader)
{
    reader->entry = (struct entry){.record = get_number(reader)};
    reader->entry.step.place.scene = (uint32_t)get_number(reader);
    reader->entry.step.stream = get_number(reader);
    reader->entry.step.place.instance = get_number(reader);
}

static void read_step(struct record_reader *reader, uint8_t tag)
{
    struct step *step = &reader->entry.step;
    struct place *place = &step->place;
    step->character = reader->entry.character;
    step->kind = tag & TAG_KIND_BITS;
    place->x = get_float(reader);
    place->z = get_float(reader);
    if (tag & TAG_HAS_TIME) {
        reader->is_damaged |=
            __builtin_add_overflow(place->time_ms, get_signed(reader), &place->time_ms);
    }
    place->y = tag & TAG_HAS_Y ? get_float(reader) : place->y;
    step->radius = tag & TAG_HAS_RADIUS ? get_float(reader) : step->radius;
    place->floor = tag & TAG_HAS_FLOOR ? (uint32_t)get_number(reader) : place->floor;
    reader->is_damaged |= step->kind < STEP_LANDS || step->kind > STEP_LATE;
}

static void read_payment(struct record_reader *reader)
{
    struct payment *payment = &reader->entry.payment;
    payment->character = reader->entry.character;
    payment->total_xp = get_signed(reader);
    payment->last_award = get_number(reader);
    payment->progress.scene = reader->entry.step.place.scene;
    payment->progress.resets = (uint32_t)get_number(reader);
    payment->progress.xp = get_signed(reader);
    payment->progress.ground_awards = get_number(reader);
    get_raw(reader, &payment->progress.paid_area, sizeof(double));
}

static struct bytes get_bytes(struct record_reader *reader, size_t most)
{
    const uint64_t size = get_number(reader);
    if (size > MIN_OF(most, reader->rest.size)) {
        reader->is_damaged = true;
        return (struct bytes){0};
    }
    const struct bytes bytes = {reader->rest.data, size};
    reader->rest = (struct bytes){bytes.data + size, reader->rest.size - size};
    return bytes;
}

const struct entry *record_read(struct record_reader *reader)
{
    uint8_t tag = TAG_END;
    while (tag == TAG_END) {
        if (reader->is_damaged || (!reader->is_inside && reader->rest.size == 0)) {
            return NULL;
        }
        if (!reader->is_inside) {
            read_header(reader);
        }
        get_raw(reader, &tag, 1);
        reader->is_inside = tag != TAG_END;
    }
    struct entry *entry = &reader->entry;
    entry->character = (int64_t)get_number(reader);
    reader->is_damaged |= entry->character <= 0;
    if (tag == TAG_LEAVE) {
        entry->kind = ENTRY_LEAVE;
    } else if (tag == TAG_LEASH) {
        entry->kind = ENTRY_LEASH;
        entry->leash = get_bytes(reader, sizeof(struct leash));
    } else if (tag == TAG_PAYMENT) {
        entry->kind = ENTRY_PAYMENT;
        read_payment(reader);
    } else {
        entry->kind = ENTRY_STEP;
        read_step(reader, tag);
    }
    return reader->is_damaged ? NULL : entry;
}
