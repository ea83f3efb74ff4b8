/* Rebuilding an engine from the database: at start-up, and after a failed commit. */
#ifndef FOG_STORE_RECOVERY_H
#define FOG_STORE_RECOVERY_H

#include "engine/engine.h"
#include "store/database.h"

/*
 * Reads the realm, scenes and streams into a new engine and replays the journal. The time that it
 * takes follows the journal's length, and not the number of stored characters.
 */
FOG_MUST_USE enum fog_status recovery_run(struct database *writer, struct engine *engine,
                                          struct fog_error *error);

#endif
