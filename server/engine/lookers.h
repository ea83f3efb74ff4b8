/* Revealing to those who stand still what a change in their instance has brought into sight. */
#ifndef FOG_ENGINE_LOOKERS_H
#define FOG_ENGINE_LOOKERS_H

#include "engine/engine.h"
#include "engine/record.h"
#include "live/instance.h"

/*
 * Serves the instance's lookers in turn, into a record of its scene. True if none is left; else the
 * waiter is woken when it is worth going on.
 */
bool lookers_serve(struct engine *engine, struct instance *instance, struct record_writer *record,
                   struct waiter *waiter);

/* Stores who has yet to look, for when a command's change may be committed before they have. */
void lookers_save(struct instance *instance);

/* Takes that in again, once everyone is present. Passes over any other part. */
void lookers_load(struct instance *instance, const char *part, struct bytes bytes);

#endif
