/* The daemon under load: how to reach it, and the scene's bounds and walls. */
#ifndef FOG_FOGLOAD_TARGET_H
#define FOG_FOGLOAD_TARGET_H

#include "base/limits.h"
#include "fogload/ground.h"
#include "fogload/line.h"
#include "fogload/settings.h"

struct target {
    struct address address;            /* Where the load goes. */
    char token[LIMIT_TOKEN_BYTES + 2]; /* For a source. One too long still looks it. */
    struct address admin_socket;
    struct line *control;  /* For calls: to the admin socket, if there is a data folder. */
    struct geometry scene; /* Its cells are not counted. */
    uint32_t floor;
    struct ground ground; /* Its walls are NULL if there are none. */
};

/* Close it whether or not this succeeds. It must not move while it is open. */
FOG_MUST_USE enum fog_status target_open(struct target *target, struct network *network,
                                         const struct settings *settings, struct fog_error *error);
void target_close(struct target *target);

/* Long enough for the whole run. */
int64_t target_token_life_ms(const struct settings *settings);

#endif
