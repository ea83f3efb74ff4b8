#include "engine/streams.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    /* A closed stream is kept so that a source that missed the last ack can still ask for it. */
    CLOSED_EXPIRY_MS = 10 * 60 * 1000,
    PLAYER_EXPIRY_MS = 2 * 60 * 1000,
    /* How long sources have to come back after a start, however long the daemon was down. */
    FIRST_EXPIRY_MS = 10 * 60 * 1000,
    EXPIRY_INTERVAL_MS = 60 * 1000,
};

static bool is_players(const char *subject)
{
    return subject[0] == '\0';
}

static uint64_t key_of(const char *subject, const char *name)
{
    char text[2 * NAME_SIZE];
    snprintf(text, sizeof text, "%s\n%s", subject, name);
    return table_key_of_text(text);
}

struct stream *streams_find(const struct engine *engine, const char *subject, const char *name)
{
    return table_find(&engine->streams, key_of(subject, name));
}

static struct stream *add(struct engine *engine, const struct stream_summary *summary)
{
    struct stream *stream = malloc(sizeof *stream);
    if (stream == NULL ||
        table_put(&engine->streams, key_of(summary->subject, summary->name), stream) != FOG_OK) {
        free(stream);
        return NULL;
    }
    engine->player_stream_count += is_players(summary->subject);
    *stream = (struct stream){.summary = *summary};
    return stream;
}

static void end(struct engine *engine, struct stream *stream)
{
    if (!ARRAY_PUSH(&engine->open->ended_streams, stream->summary.id)) {
        engine_fail_for_memory(engine);
    }
    table_remove(&engine->streams, key_of(stream->summary.subject, stream->summary.name));
    engine->player_stream_count -= is_players(stream->summary.subject);
    link_remove(&stream->changed);
    free(stream);
}

struct stream *streams_create(struct engine *engine, const char *subject, const char *name,
                              struct fog_error *error)
{
    struct stream *stream = streams_find(engine, subject, name);
    if (stream != NULL) {
        end(engine, stream);
    }
    const size_t players = engine->player_stream_count;
    const size_t most = is_players(subject) ? LIMIT_PLAYER_STREAMS : LIMIT_STREAMS;
    if ((is_players(subject) ? players : engine->streams.count - players) >= most) {
        error_set(error, FOG_OVER_LIMIT,
                  "the limit of %zu streams is reached; close streams or use their names again",
                  most);
        return NULL;
    }
    struct stream_summary summary = {.id = ++engine->counters.stream};
    text_copy(summary.subject, sizeof summary.subject, subject);
    text_copy(summary.name, sizeof summary.name, name);
    if ((stream = add(engine, &summary)) == NULL) {
        error_set(error, FOG_NO_MEMORY, "out of memory");
        return NULL;
    }
    stream_note_change(engine, stream);
    return stream;
}

enum fog_status streams_recover(struct engine *engine, const struct stream_summary *summary)
{
    return add(engine, summary) ? FOG_OK : FOG_NO_MEMORY;
}

void stream_note_change(struct engine *engine, struct stream *stream)
{
    /* By the wall clock as the last tick knew it, or a jump since then would count twice. */
    stream->summary.seen_ms = engine->wall_lead_ms != 0
                                  ? engine_steady_ms(engine) + engine->wall_lead_ms
                                  : engine->now.wall_ms;
    stream->changed_in_commit = engine->open->number;
    list_append(&engine->changed_streams, &stream->changed);
}

void stream_refuse(struct engine *engine, struct stream *stream, uint64_t last, uint64_t count)
{
    stream->summary.tally.number = last;
    stream->summary.tally.refused += count;
    stream_note_change(engine, stream);
}

enum fog_status streams_save(struct engine *engine, struct commit *commit)
{
    for (struct link *link; (link = list_take(&engine->changed_streams)) != NULL;) {
        if (!ARRAY_PUSH(&commit->streams, CONTAINER_OF(link, struct stream, changed)->summary)) {
            return FOG_NO_MEMORY;
        }
    }
    return FOG_OK;
}

void streams_shift_time(struct engine *engine, int64_t jump_ms)
{
    for (size_t slot = 0; slot < engine->streams.capacity; slot++) {
        struct stream *stream = engine->streams.slots[slot].value;
        if (stream != NULL) {
            stream->summary.seen_ms += jump_ms;
        }
    }
}

static bool has_expired(const struct engine *engine, const struct stream *stream)
{
    const int64_t expiry_ms =
        is_players(stream->summary.subject) ? PLAYER_EXPIRY_MS : engine->limits.stream_expiry_ms;
    return stream->holder == NULL &&
           engine->now.wall_ms - stream->summary.seen_ms >
               (stream->summary.is_closed ? MIN_OF(expiry_ms, CLOSED_EXPIRY_MS) : expiry_ms);
}

void streams_expire(struct engine *engine)
{
    const bool is_first_call = engine->expire_streams_at_ms == 0;
    if (engine_steady_ms(engine) < engine->expire_streams_at_ms) {
        return;
    }
    engine->expire_streams_at_ms =
        engine_steady_ms(engine) + MIN_OF(engine->limits.stream_expiry_ms,
                                          is_first_call ? FIRST_EXPIRY_MS : EXPIRY_INTERVAL_MS);
    for (size_t slot = 0; !is_first_call && slot < engine->streams.capacity;) {
        struct stream *stream = engine->streams.slots[slot].value;
        if (stream != NULL && has_expired(engine, stream)) {
            end(engine, stream);
        } else {
            slot++;
        }
    }
}

void streams_free(struct engine *engine)
{
    for (size_t slot = 0; slot < engine->streams.capacity; slot++) {
        free(engine->streams.slots[slot].value);
    }
    table_free(&engine->streams);
}
