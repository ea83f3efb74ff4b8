/* Who changed what. An entry is written by the open commit, like any other change. */
#ifndef FOG_ENGINE_AUDIT_H
#define FOG_ENGINE_AUDIT_H

#include "base/text.h"

struct audit_entry {
    int64_t time_ms;
    char subject[NAME_SIZE]; /* A token's, "uid:N" on the admin socket, or a signal's name. */
    char address[64];
    char by[NAME_SIZE]; /* The person, as the caller tells it. May be empty. */
    char action[32];
    char detail[512];
};

#endif
