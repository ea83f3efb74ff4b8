/*
 * Resets of everyone, who may be millions.
 *
 * The reset is stored, and each character has it before it is next used, so it takes effect at
 * once. A sweep then loads the rest, a few at a time, and drops the reset when all have had it.
 */
#ifndef FOG_ENGINE_WIPES_H
#define FOG_ENGINE_WIPES_H

#include "engine/engine.h"

enum {
    LIMIT_WIPES = 16 /* Under way at once. */
};

/* Loads what resetting one character needs. False if it must wait. */
bool wipes_load(struct engine *engine, struct character *character, const struct reset *reset,
                struct waiter *waiter);

/* Then resets it, if it is readable. */
void wipes_reset(struct engine *engine, struct character *character, const struct reset *reset);

/* Starts a reset of everyone, or takes a stored one in. Only the first journals anything. */
FOG_MUST_USE enum fog_status wipes_start(struct engine *engine, const struct reset *reset,
                                         uint64_t record, struct fog_error *error);
FOG_MUST_USE enum fog_status wipes_recover(struct engine *engine, const struct reset *reset,
                                           uint64_t record);

/* Applies those that the character has not had. False if it must wait. */
bool wipes_catch_up(struct engine *engine, struct character *character, struct waiter *waiter);

/* In replay: whoever a record changed had had every reset before it. */
void wipes_note_replayed(const struct engine *engine, struct character *character, uint64_t record);

/* Does a little of the sweep. True if it could do more now. */
bool wipes_sweep(struct engine *engine);

bool wipes_can_begin(const struct engine *engine);

/* Whether one of that scene is under way. */
bool wipes_concern(const struct engine *engine, uint32_t scene);

void wipes_free(struct engine *engine);

#endif
