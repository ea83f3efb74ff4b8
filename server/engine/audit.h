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

/* An entry with no person and no detail yet. */
static inline struct audit_entry audit_begin(int64_t time_ms, const char *subject,
                                             const char *address, const char *action)
{
    struct audit_entry entry = {.time_ms = time_ms};
    text_copy(entry.subject, sizeof entry.subject, subject);
    text_copy(entry.address, sizeof entry.address, address);
    text_copy(entry.action, sizeof entry.action, action);
    return entry;
}

#endif
