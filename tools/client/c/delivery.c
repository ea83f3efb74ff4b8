/* The half of a stream that faces the daemon: batches out, acknowledgements in. */
#include <inttypes.h>
#include <string.h>

#include "base/limits.h"
#include "client/c/send.h"
#include "client/c/stream.h"
#include "wire/message.h"

enum {
    /* Enough to keep the daemon busy through a commit. What is unsent can still be thinned. */
    WINDOW_REPORTS = 1 << 18,
    PLAYER_LAG_REPORTS = 64,
};

/* The count, or 0 if the column is all zero bits and so need not travel. */
static size_t unless_zero(const void *column, size_t count, size_t item_bytes)
{
    const uint8_t *bytes = column;
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, count * item_bytes - 1) == 0 ? 0 : count;
}

/* Writes as many samples as share a page, a scene and an instance, and returns their count. */
static size_t write_batch(const struct client_stream *stream, struct backlog_place first,
                          uint64_t number, size_t most, struct buffer *out)
{
    struct backlog_page *page = first.page;
    const size_t at = first.at;
    size_t count = 1;
    while (count < most && at + count < page->end && page->kind[at + count] == REPORT_SAMPLE &&
           page->scene[at + count] == page->scene[at] &&
           page->instance[at + count] == page->instance[at]) {
        count++;
    }
    Fog__Samples samples = FOG__SAMPLES__INIT;
    samples.first_number = number;
    samples.scene = stream->scenes.items[page->scene[at]];
    samples.instance = page->instance[at];
    samples.n_character = samples.n_time_ms = samples.n_x = samples.n_z = count;
    samples.character = &page->character[at];
    samples.time_ms = &page->time_ms[at];
    samples.x = &page->x[at];
    samples.y = &page->y[at];
    samples.z = &page->z[at];
    samples.radius = &page->radius[at];
    samples.flags.data = &page->flags[at];
    samples.n_y = unless_zero(samples.y, count, sizeof(float));
    samples.n_radius = unless_zero(samples.radius, count, sizeof(float));
    samples.flags.len = unless_zero(samples.flags.data, count, 1);
    CLIENT_SEND(out, SAMPLES, samples, &samples);
    return count;
}

static void write_command(const struct client_stream *stream, struct backlog_place place,
                          uint64_t number, struct buffer *out)
{
    const struct backlog_page *page = place.page;
    const size_t at = place.at;
    const int64_t character = page->character[at];
    const uint32_t life_ms = (uint32_t)page->time_ms[at];
    Fog__Position to = {PROTOBUF_C_MESSAGE_INIT(&fog__position__descriptor),
                        NULL,
                        page->instance[at],
                        page->x[at],
                        page->y[at],
                        page->z[at]};
    Fog__Leave leave = {PROTOBUF_C_MESSAGE_INIT(&fog__leave__descriptor), character};
    Fog__Teleport teleport = {PROTOBUF_C_MESSAGE_INIT(&fog__teleport__descriptor), character, &to,
                              life_ms};
    Fog__Blink blink = {PROTOBUF_C_MESSAGE_INIT(&fog__blink__descriptor), character,
                        page->radius[at], life_ms};
    Fog__SetSpeed set_speed = {PROTOBUF_C_MESSAGE_INIT(&fog__set_speed__descriptor), character,
                               page->radius[at], life_ms};
    Fog__CloseStream close_stream = FOG__CLOSE_STREAM__INIT;
    Fog__Command command = FOG__COMMAND__INIT;
    command.number = number;
    switch (page->kind[at]) {
    case REPORT_LEAVE:
        command.action_case = FOG__COMMAND__ACTION_LEAVE;
        command.leave = &leave;
        break;
    case REPORT_TELEPORT:
        to.scene = stream->scenes.items[page->scene[at]];
        command.action_case = FOG__COMMAND__ACTION_TELEPORT;
        command.teleport = &teleport;
        break;
    case REPORT_BLINK:
        command.action_case = FOG__COMMAND__ACTION_BLINK;
        command.blink = &blink;
        break;
    case REPORT_SET_SPEED:
        command.action_case = FOG__COMMAND__ACTION_SET_SPEED;
        command.set_speed = &set_speed;
        break;
    default:
        command.action_case = FOG__COMMAND__ACTION_CLOSE_STREAM;
        command.close_stream = &close_stream;
    }
    CLIENT_SEND(out, COMMAND, command, &command);
}

/* How many more reports may go now. A player's window bounds what a stalled network can bunch. */
static size_t sendable(const struct client_stream *stream)
{
    const size_t window = stream->pace->is_player ? PACE_BURST_UNITS : WINDOW_REPORTS;
    const size_t end = MIN_OF(window, stream->backlog.count);
    return MIN_OF(end - MIN_OF(end, stream->sent), client_pace_allowance(stream->pace));
}

/* The daemon forgives a player's silence only if the samples held up all come at once. */
static void thin_to_pace(struct client_stream *stream)
{
    const size_t target =
        MAX_OF(stream->numbered, stream->sent + client_pace_allowance(stream->pace));
    if (stream->backlog.count > target + PLAYER_LAG_REPORTS) {
        client_stream_thin(stream, target, THINNING_RUSH_EFFORT);
    }
}

void client_stream_write(struct client_stream *stream, struct buffer *out, size_t enough_bytes)
{
    if (stream->pace->is_player) {
        thin_to_pace(stream);
    }
    if (sendable(stream) == 0) {
        return;
    }
    const size_t reach = MIN_OF(sendable(stream), (size_t)LIMIT_BATCH_SAMPLES);
    thinning_give_way(&stream->thinning, &stream->backlog, stream->sent + reach);
    client_stream_count_thinned(stream);

    const size_t end = MIN_OF(stream->sent + reach, stream->backlog.count);
    const size_t batch_limit = stream->pace->is_player ? PACE_BATCH_SAMPLES : LIMIT_BATCH_SAMPLES;
    struct backlog_place place = backlog_seek(&stream->backlog, stream->sent);
    while (stream->sent < end && !out->failed && out->size < enough_bytes) {
        const enum report_kind kind = place.page->kind[place.at];
        const uint64_t number = stream->settled_number + stream->sent + 1;
        size_t count = 1;
        if (kind == REPORT_CLOSE && stream->sent > 0) {
            /* A closed stream answers "expired", which must not leave other reports in doubt. */
            break;
        }
        if (kind == REPORT_SAMPLE) {
            count =
                write_batch(stream, place, number, MIN_OF(end - stream->sent, batch_limit), out);
        } else if (kind == REPORT_PARCEL) {
            parcels_write(&stream->parcels, place.page->instance[place.at], number, out);
        } else {
            write_command(stream, place, number, out);
        }
        backlog_advance(&stream->backlog, &place, count);
        client_pace_spend(stream->pace, count);
        stream->sent += count;
    }
    stream->numbered = MAX_OF(stream->numbered, stream->sent);
}

static void settle(struct client_stream *stream, size_t count)
{
    backlog_drop(&stream->backlog, count);
    thinning_shift(&stream->thinning, count);
    stream->settled_number += count;
    stream->numbered -= count;
    stream->sent -= MIN_OF(count, stream->sent);
    const struct backlog_place next = backlog_seek(&stream->backlog, 0);
    stream->info->queued = stream->backlog.count;
    stream->info->acknowledged =
        next.page == NULL ? stream->info->reported : next.page->report[next.at] - 1;
    parcels_release(&stream->parcels, stream->info->acknowledged);
    if (stream->is_closing && next.page == NULL) {
        stream->name[0] = '\0';
    }
}

/* The daemon's counts cover other processes' reports too, and fall at a restore. */
static void count_rise(uint64_t *ours, uint64_t *daemons, uint64_t now)
{
    *ours += now > *daemons ? now - *daemons : 0;
    *daemons = now;
}

enum fog_status client_stream_acknowledge(struct client_stream *stream, const Fog__Ack *ack,
                                          struct fog_error *error)
{
    if (ack->number > stream->settled_number + stream->numbered) {
        return error_fail(error, FOG_PROTOCOL,
                          "the daemon acknowledged number %" PRIu64 ", which was never sent",
                          ack->number);
    }
    count_rise(&stream->info->refused, &stream->daemon_refused, ack->refused);
    count_rise(&stream->info->outside, &stream->daemon_outside, ack->outside);
    if (ack->number > stream->settled_number) {
        settle(stream, (size_t)(ack->number - stream->settled_number));
    }
    return FOG_OK;
}

enum fog_status client_stream_welcome(struct client_stream *stream, const Fog__Welcome *welcome,
                                      struct fog_error *error)
{
    const Fog__Ack nothing = FOG__ACK__INIT;
    const Fog__Ack *ack = welcome->ack == NULL ? &nothing : welcome->ack;
    const bool is_ahead = ack->number > stream->settled_number + stream->numbered;
    /* A character has one stream, so a player that comes back may find that it has moved on. */
    if (stream->is_open && is_ahead && welcome->epoch == stream->epoch &&
        !stream->pace->is_player) {
        return error_fail(error, FOG_STREAM_TAKEN,
                          "another process has written to stream \"%s\"; give each its own name",
                          stream->name);
    }
    if (!stream->is_open || is_ahead) {
        stream->settled_number = ack->number;
        stream->daemon_refused = ack->refused;
        stream->daemon_outside = ack->outside;
    }
    stream->is_open = true;
    stream->epoch = welcome->epoch;
    stream->sent = 0;
    return client_stream_acknowledge(stream, ack, error);
}

void client_stream_refuse(struct client_stream *stream, const Fog__Refusal *refusal)
{
    struct fog_event event = {.type = FOG_EVENT_REFUSED, .count = refusal->count};
    const uint64_t index = refusal->first_number - stream->settled_number - 1;
    if (index < stream->numbered) {
        const struct backlog_place first = backlog_seek(&stream->backlog, (size_t)index);
        event.report = first.page->report[first.at];
        event.character = first.page->character[first.at];
        event.time_ms =
            first.page->kind[first.at] == REPORT_SAMPLE ? first.page->time_ms[first.at] : 0;
    }
    const Fog__Position *held = refusal->position;
    struct fog_position position;
    if (held != NULL) {
        position = (struct fog_position){held->scene, held->instance, held->x, held->y, held->z};
        event.position = &position;
    }
    struct fog_error error;
    message_to_error(refusal->error, &error);
    client_events_notify(stream->events, event, &error);
}

void client_stream_expire(struct client_stream *stream, const struct fog_error *cause)
{
    const size_t in_doubt = stream->numbered;
    settle(stream, in_doubt);
    stream->is_open = false;
    stream->epoch = 0;
    /* If that was the close, the stream has ended as it was meant to. */
    if (stream->name[0] != '\0') {
        stream->info->lost += in_doubt;
        const struct fog_event event = {.type = FOG_EVENT_EXPIRED, .count = in_doubt};
        client_events_push(stream->events, event, cause);
    }
}
