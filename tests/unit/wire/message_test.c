#include "wire/message.h"

#include <stdlib.h>
#include <strings.h>

#include "base/limits.h"
#include "base/random.h"
#include "support/test.h"

static struct fog_error error;

#define BYTES(literal) ((struct bytes){(const uint8_t *)(literal), sizeof(literal) - 1})

/* Returns the memory that decoding took for each byte of the message. */
static double assert_round_trip(const ProtobufCMessage *message)
{
    struct buffer first = {0};
    struct buffer second = {0};
    struct arena arena = {0};
    message_encode(&first, message);
    const ProtobufCMessage *copy =
        message_decode(&arena, message->descriptor, buffer_bytes(&first), &error);
    ck_assert_msg(copy != NULL, "%s", error.message);
    message_encode(&second, copy);
    ck_assert(first.size == second.size && memcmp(first.data, second.data, first.size) == 0);
    const double ratio = (double)arena.allocated_bytes / (double)first.size;
    arena_free(&arena);
    buffer_free(&first);
    buffer_free(&second);
    return ratio;
}

static Fog__ClientMessage batch_of(size_t count, Fog__Samples *samples)
{
    static int64_t wide[LIMIT_BATCH_SAMPLES] = {1, 2, 3};
    static float narrow[LIMIT_BATCH_SAMPLES] = {4, 5, 6};
    static uint8_t flags[LIMIT_BATCH_SAMPLES];
    fog__samples__init(samples);
    samples->scene = "demo";
    samples->n_character = samples->n_time_ms = count;
    samples->n_x = samples->n_y = samples->n_z = samples->n_radius = count;
    samples->character = samples->time_ms = wide;
    samples->x = samples->y = samples->z = samples->radius = narrow;
    samples->flags = (ProtobufCBinaryData){count, flags};
    Fog__ClientMessage message = FOG__CLIENT_MESSAGE__INIT;
    message.body_case = FOG__CLIENT_MESSAGE__BODY_SAMPLES;
    message.samples = samples;
    return message;
}

START_TEST(a_full_batch_takes_little_more_memory_than_its_bytes)
{
    Fog__Samples samples;
    const Fog__ClientMessage message = batch_of(LIMIT_BATCH_SAMPLES, &samples);
    ck_assert_double_lt(assert_round_trip(&message.base), 1.01);
}
END_TEST

START_TEST(a_full_batch_from_an_encoder_that_does_not_pack_is_accepted)
{
    struct buffer input = {0};
    for (size_t i = 0; i < LIMIT_BATCH_SAMPLES; i++) {
        buffer_append(&input, "\x21........\x29........\x35....\x3d....\x45....\x4d....", 38);
    }
    struct arena arena = {0};
    const Fog__Samples *samples =
        message_decode(&arena, &fog__samples__descriptor, buffer_bytes(&input), &error);
    ck_assert_msg(samples != NULL, "%s", error.message);
    ck_assert_uint_eq(samples->n_radius, LIMIT_BATCH_SAMPLES);
    arena_free(&arena);
    buffer_free(&input);
}
END_TEST

START_TEST(pages_of_awards_are_accepted)
{
    Fog__Award award = FOG__AWARD__INIT;
    static Fog__Award *list[16000];
    for (size_t i = 0; i < COUNT_OF(list); i++) {
        list[i] = &award;
    }
    Fog__Awards awards = FOG__AWARDS__INIT;
    awards.awards = list;
    awards.n_awards = 1000;
    assert_round_trip(&awards.base);

    award.id = "0123456789abcdef";
    award.cursor = "1-1";
    award.kind = "ground";
    award.scene = "a";
    award.character = award.xp = award.total_xp = award.time_ms = 1;
    award.x = award.z = 1;
    assert_round_trip(&awards.base);
    awards.n_awards = COUNT_OF(list);
    assert_round_trip(&awards.base);
}
END_TEST

START_TEST(a_plane_of_the_largest_scene_is_accepted)
{
    const uint32_t count = 1 << 22;
    uint32_t *runs = malloc(count * sizeof *runs);
    for (uint32_t i = 0; i < count; i++) {
        runs[i] = i % 2 == 0 ? i : 1;
    }
    Fog__Plane plane = FOG__PLANE__INIT;
    plane.clear_runs = runs;
    plane.n_clear_runs = count;
    ck_assert_double_lt(assert_round_trip(&plane.base), 3);
    free(runs);
}
END_TEST

static void assert_bomb_refused(const ProtobufCMessageDescriptor *descriptor, struct bytes unit)
{
    struct buffer input = {0};
    while (input.size + unit.size <= LIMIT_FRAME_BYTES) {
        buffer_append(&input, unit.data, unit.size);
    }
    struct arena arena = {0};
    ck_assert_ptr_null(message_decode(&arena, descriptor, buffer_bytes(&input), &error));
    ASSERT_FAILS(error.status, FOG_OVER_LIMIT, "so many fields");
    ck_assert(arena.chunks == NULL && arena.allocated_bytes == 0);
    buffer_free(&input);
}

START_TEST(allocation_bombs_are_refused)
{
    assert_bomb_refused(&fog__awards__descriptor, BYTES("\x0a\x00"));         /* Empty awards. */
    assert_bomb_refused(&fog__client_message__descriptor, BYTES("\x78\x00")); /* Unknown fields. */
    assert_bomb_refused(&fog__client_message__descriptor, BYTES("\x12\x00")); /* Empty batches. */
    /* Each repeat of a plane is merged with all before it, which is quadratic. */
    assert_bomb_refused(&fog__snapshot__descriptor, BYTES("\x6a\x0c\x0a\x0a.........."));
}
END_TEST

START_TEST(damaged_messages_are_refused_or_whole)
{
    Fog__Samples samples;
    const Fog__ClientMessage message = batch_of(2, &samples);
    struct random random = {2};
    size_t refused = 0;
    for (int round = 0; round < 20000; round++) {
        struct buffer input = {0};
        message_encode(&input, &message.base);
        message_encode(&input, &message.base);
        for (int i = 0; i < 3; i++) {
            input.data[random_below(&random, (uint32_t)input.size)] = (uint8_t)random_next(&random);
        }
        struct arena arena = {0};
        const ProtobufCMessage *decoded =
            message_decode(&arena, message.base.descriptor, buffer_bytes(&input), &error);
        buffer_free(&input);
        refused += decoded == NULL;
        ck_assert(decoded == NULL ? error.status == FOG_PROTOCOL
                                  : protobuf_c_message_get_packed_size(decoded) < 1000);
        arena_free(&arena);
    }
    ck_assert(refused > 1000 && refused < 19000);
}
END_TEST

START_TEST(no_message_can_contain_itself)
{
    /* Without a cycle, the messages at some depth have none inside them. */
    const ProtobufCMessageDescriptor *level[256] = {
        &fog__client_message__descriptor, &fog__server_message__descriptor,
        &fog__signed_snapshot__descriptor, &fog__snapshot__descriptor};
    size_t count = 4;
    for (size_t at = 0; at < count; at++) {
        for (size_t i = 0; i < level[at]->n_fields; i++) {
            if (level[at]->fields[i].type == PROTOBUF_C_TYPE_MESSAGE) {
                ck_assert_msg(count < COUNT_OF(level), "%s recurs", level[at]->name);
                level[count++] = level[at]->fields[i].descriptor;
            }
        }
    }
}
END_TEST

START_TEST(every_status_has_the_protocols_number_and_name)
{
    const ProtobufCEnumDescriptor *statuses = &fog__status__descriptor;
    for (unsigned i = 0; i < statuses->n_values; i++) {
        const char *name = error_status_name((enum fog_status)statuses->values[i].value);
        ck_assert_msg(strcasecmp(name, statuses->values[i].name) == 0, "%s", name);
    }
    ck_assert_str_eq(error_status_name(statuses->n_values), "unknown");

    const struct fog_error sent = {FOG_GAP, "ask again"};
    const Fog__Error message = message_from_error(&sent);
    ASSERT_FAILS(message_to_error(&message, &error), FOG_GAP, "ask again");
}
END_TEST

static enum fog_status receive_error(struct bytes input)
{
    struct arena arena = {0};
    const enum fog_status status =
        message_to_error(message_decode(&arena, &fog__error__descriptor, input, NULL), &error);
    arena_free(&arena);
    return status;
}

START_TEST(a_peers_error_is_always_a_known_failure_in_printable_text)
{
    ASSERT_FAILS(message_to_error(NULL, &error), FOG_PROTOCOL, "without its cause");
    ASSERT_FAILS(receive_error(BYTES("")), FOG_PROTOCOL, "protocol");
    ASSERT_FAILS(receive_error(BYTES("\x08\x63\x12\x02%s")), FOG_PROTOCOL, "%s");
    ck_assert_int_eq(receive_error(BYTES("\x08\x03\x12\x06x\xff\ny\0z")), FOG_NOT_FOUND);
    ck_assert_str_eq(error.message, "x??y");
}
END_TEST

TEST_MAIN(a_full_batch_takes_little_more_memory_than_its_bytes,
          a_full_batch_from_an_encoder_that_does_not_pack_is_accepted, pages_of_awards_are_accepted,
          a_plane_of_the_largest_scene_is_accepted, allocation_bombs_are_refused,
          damaged_messages_are_refused_or_whole, no_message_can_contain_itself,
          every_status_has_the_protocols_number_and_name,
          a_peers_error_is_always_a_known_failure_in_printable_text)
