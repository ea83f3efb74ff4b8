/* Reads one character's lasting maps out of a backup, which it leaves as it is. */
#ifndef FOGCTL_SALVAGE_H
#define FOGCTL_SALVAGE_H

#include "fogctl/connection.h"
#include "wire/snapshot.h"

struct salvage {
    const char *path;
    int64_t character;
    const char *scene;             /* Or NULL for all. */
    struct connection *connection; /* A backup lacks the landmarks' ids, so the daemon is asked. */

    /* The results. A scene's first map lists all that was found in the scene. */
    int64_t taken_ms;
    ARRAY(struct snapshot) maps;
};

/* Fails unless there is a map. The caller frees the results either way. */
FOG_MUST_USE enum fog_status salvage_read(struct salvage *salvage, struct fog_error *error);
void salvage_free(struct salvage *salvage);

#endif
