/* Sets of characters, as rising ids: who is in a view. */
#ifndef FOG_LIVE_ROSTER_H
#define FOG_LIVE_ROSTER_H

#include <stdint.h>

#include "base/array.h"

/* Empty when zeroed. Its owner frees `items`. */
struct roster {
    int64_t *items;
    size_t count;
    size_t capacity;
};

struct roster_change {
    struct roster entered;
    struct roster left;
};

/* Where the id is, or belongs. */
size_t roster_search(const struct roster *roster, int64_t id);

/* Those that give false have run out of memory. */
bool roster_insert(struct roster *roster, size_t at, int64_t id);
void roster_erase(struct roster *roster, size_t at);
bool roster_copy(struct roster *to, const struct roster *from);

/* Makes a roster of ids in any order, some perhaps twice. */
void roster_sort(struct roster *roster);

bool roster_compare(const struct roster *before, const struct roster *after,
                    struct roster_change *change);

/* Takes on ids that are in any order, none twice. It is quick when few of them are new. */
bool roster_become(struct roster *roster, const struct roster *ids, struct roster_change *change);

void roster_change_free(struct roster_change *change);

#endif
