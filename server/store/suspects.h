/* The evidence against players. A failure is left in the database. */
#ifndef FOG_STORE_SUSPECTS_H
#define FOG_STORE_SUSPECTS_H

#include "engine/requests.h"
#include "store/database.h"

enum {
    KEPT_INCIDENTS = 16
};

struct suspect {
    int64_t character;
    int64_t refusals;
    int64_t incidents;
    int64_t first_ms;
    int64_t last_ms;
};

void suspects_add(struct database *writer, const struct evidence *evidence);

/* Latest first: everyone or, unless it is 0, one character. Both return how many. */
size_t suspects_read(struct database *database, int64_t character, struct suspect *suspects,
                     size_t limit);
size_t suspects_read_evidence(struct database *database, int64_t character,
                              struct evidence *evidence, size_t limit);

#endif
