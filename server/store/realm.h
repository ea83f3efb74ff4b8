/*
 * What belongs to no one character, and is wholly in memory: first discoveries, open instances and
 * resets of everyone. Failures stay in the database.
 */
#ifndef FOG_STORE_REALM_H
#define FOG_STORE_REALM_H

#include "engine/engine.h"
#include "store/database.h"

void realm_save_changes(struct database *writer, const struct commit *commit);

/* The engine must have its scenes. */
void realm_read(struct database *database, struct engine *engine);

#endif
