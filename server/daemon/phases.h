/* Going from serving, through leaving and recovering, back to serving. */
#ifndef FOG_DAEMON_PHASES_H
#define FOG_DAEMON_PHASES_H

#include "daemon/state.h"

/* Starts the first recovery. If that one fails, the daemon stops. */
void phase_start(struct daemon *daemon);

/* Starts to wind the service down in good order, if it is serving. */
void phase_leave(struct daemon *daemon, const char *reason);

/* Drops the service if it has failed or finished leaving. Call it after each of its turns. */
void phase_advance(struct daemon *daemon);

/* Starts a recovery, if the daemon is down and not meant to be. */
void phase_recover(struct daemon *daemon);

#endif
