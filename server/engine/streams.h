/*
 * Sources' streams: how far each has come, and who holds it now.
 *
 * All of them are in memory. A stream is saved by every commit that follows a change to it.
 */
#ifndef FOG_ENGINE_STREAMS_H
#define FOG_ENGINE_STREAMS_H

#include "engine/engine.h"

enum {
    LIMIT_STREAMS = 65536,
    LIMIT_PLAYER_STREAMS = 1 << 20,
};

/* No token has this subject. A player's stream is named for its character, and soon expires. */
#define PLAYERS_SUBJECT ""

struct stream {
    struct stream_summary summary;
    uint64_t changed_in_commit;
    uint64_t begun_number; /* Of a command that has changed things, and then had to wait. */
    struct link changed;
    void *holder; /* The session that is on it, if any. A held stream never expires. */
};

/* NULL if there is none. */
struct stream *streams_find(const struct engine *engine, const char *subject, const char *name);

/* Starts a stream at number 0, in place of a closed one of that name if there is one. */
struct stream *streams_create(struct engine *engine, const char *subject, const char *name,
                              struct fog_error *error);

/* Takes in a stored stream during recovery. */
FOG_MUST_USE enum fog_status streams_recover(struct engine *engine,
                                             const struct stream_summary *summary);

/* To be called after its summary has changed, or its holder has. */
void stream_note_change(struct engine *engine, struct stream *stream);

/* Uses up the numbers to `last` with nothing to show for `count` of them. */
void stream_refuse(struct engine *engine, struct stream *stream, uint64_t last, uint64_t count);

FOG_MUST_USE enum fog_status streams_save(struct engine *engine, struct commit *commit);

/* After the wall clock has jumped, so that no stream is any older or younger for it. */
void streams_shift_time(struct engine *engine, int64_t jump_ms);
void streams_expire(struct engine *engine);
void streams_free(struct engine *engine);

#endif
