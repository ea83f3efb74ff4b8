/* The daemon under load: a source's connection to it, and the bounds of the scene. */
#ifndef FOG_FOGLOAD_TARGET_H
#define FOG_FOGLOAD_TARGET_H

#include "client/c/fog.h"
#include "fogload/settings.h"
#include "grid/geometry.h"

struct target {
    struct fog_client *client;
    struct fog_socket *socket;
    struct geometry scene; /* Only its rectangle. */
};

/* Close it whether or not this succeeds. */
FOG_MUST_USE enum fog_status target_open(struct target *target, const struct settings *settings,
                                         struct fog_error *error);
void target_close(struct target *target);

#endif
