/* Everything that the daemon listens on. */
#ifndef FOG_DAEMON_DOORS_H
#define FOG_DAEMON_DOORS_H

#include "daemon/doors_check.h"
#include "daemon/service.h"
#include "net/listener.h"
#include "net/web.h"

/* Shut when zeroed. It must outlive the loop. */
struct doors {
    struct gate gate;
    struct listener admin;
    struct listener tcp;
    struct web http;
    struct web https;
    size_t descriptor_limit;
    const char *socket_path;
};

/* Notes the addresses that it got in the context's host. Close the doors even if it fails. */
FOG_MUST_USE enum fog_status doors_open(struct doors *doors, uv_loop_t *loop,
                                        struct service_context *context, struct fog_error *error);

/* Takes the config's limits on connections, or lower ones if descriptors would run out. */
void doors_set_limits(struct doors *doors, const struct server_config *config);

/* Lets in those who waited for room. Call it once a turn of the loop. */
void doors_turn(struct doors *doors);

void doors_tick(struct doors *doors);
void doors_close(struct doors *doors);

/* Once they are closed and the loop has run out. */
void doors_free(struct doors *doors);

#endif
