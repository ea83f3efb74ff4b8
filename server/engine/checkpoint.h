/*
 * Saving characters whole, so that the journal behind them can go.
 *
 * A character is due once it has been unsaved for a while, or once replay would have too much to
 * do. It is saved in a commit that also holds its last records, so it is never ahead of them.
 */
#ifndef FOG_ENGINE_CHECKPOINT_H
#define FOG_ENGINE_CHECKPOINT_H

#include "engine/engine.h"

enum {
    STEP_OVERHEAD_CELLS = 256 /* What replaying a step costs, beside what it draws. */
};

/* Notes that `record`, in the open commit, changes the character. */
void checkpoint_note_change(struct engine *engine, struct character *character, uint64_t record);

/* Has the character saved by the open commit, for a change that no record holds. */
void checkpoint_at_once(struct engine *engine, struct character *character);

/* What a stroke costs to replay. */
uint64_t checkpoint_work_of(const struct stroke *stroke, const struct geometry *geometry);

/* The work that a restart would have to redo. */
uint64_t checkpoint_backlog(const struct engine *engine);
uint64_t checkpoint_backlog_records(const struct engine *engine);

bool checkpoint_is_due(const struct engine *engine);
bool checkpoint_is_far_behind(const struct engine *engine);

/* Copies a bounded number of due characters into the commit. */
FOG_MUST_USE enum fog_status checkpoint_save_due(struct engine *engine, struct commit *commit);

/* Whether every change up to that record is in a checkpoint, which may still be being written. */
bool checkpoint_has_reached(const struct engine *engine, uint64_t record);

#endif
