/* The process's life: starting, serving, recovering from a failed commit, and stopping. */
#ifndef FOG_DAEMON_DAEMON_H
#define FOG_DAEMON_DAEMON_H

#include "daemon/options.h"

/* Serves until SIGTERM or SIGINT. */
FOG_MUST_USE enum fog_status daemon_run(const struct options *options, struct fog_error *error);

#endif
