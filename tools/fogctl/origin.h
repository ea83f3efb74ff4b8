/* Where a browser on this machine finds a daemon's viewer. */
#ifndef FOGCTL_ORIGIN_H
#define FOGCTL_ORIGIN_H

#include <jansson.h>
#include <stdbool.h>

#include "base/error.h"

enum {
    HOST_SIZE = 320
};

struct origin {
    const char *scheme;
    char host[HOST_SIZE];
    const char *port;            /* Borrowed from the status. */
    char remote_host[HOST_SIZE]; /* Empty if the daemon is on this machine. */
    bool needs_tunnel;           /* `host` is the remote host's loopback. */
};

/* `status` is that call's answer. `url` is what --connect said, or NULL. */
FOG_MUST_USE enum fog_status origin_choose(struct origin *origin, const json_t *status,
                                           const char *url, struct fog_error *error);

#endif
