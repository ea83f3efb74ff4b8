/* A peer's query or operation. The session only carries it: the hub's port says what it means. */
#ifndef FOG_PROTOCOL_CALL_H
#define FOG_PROTOCOL_CALL_H

#include <fog.pb-c.h>

#include "base/error.h"
#include "protocol/dispatch.h"

struct call {
    struct session *session; /* Held, so its claims can be read even once it has closed. */
    uint32_t id;
    const char *name; /* Both borrowed, until the port returns. */
    const char *arguments;
};

enum handled call_start(struct session *session, const Fog__Call *request, int64_t *budget);

/* Answers with the JSON or, if that is NULL, the error, and frees the call. */
void call_finish(struct call *call, const char *json, const struct fog_error *error);

#endif
