/* Serves the engine's requests from SQLite. Each call blocks, so each is made on a worker. */
#ifndef FOG_STORE_STORE_H
#define FOG_STORE_STORE_H

#include "engine/requests.h"
#include "store/database.h"

/* One transaction, so a crash never keeps an award without the ground that earned it. */
void store_commit(struct database *writer, struct commit *commit);

void store_load(struct database *database, struct load *load);

#endif
