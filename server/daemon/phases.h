/* Going from serving, through leaving and recovering, back to serving. */
#ifndef FOG_DAEMON_PHASES_H
#define FOG_DAEMON_PHASES_H

#include "daemon/state.h"

/* Takes a recovered service, even if it fails. */
FOG_MUST_USE enum fog_status phase_serve(struct daemon *daemon, struct service *service,
                                         struct fog_error *error);

/* Starts to wind the service down in good order, if it is serving. */
void phase_leave(struct daemon *daemon, const char *reason);

/* Drops the service if it has failed or finished leaving. Call it after each of its turns. */
void phase_advance(struct daemon *daemon);

/* Starts a recovery, if the daemon is down and not meant to be. */
void phase_recover(struct daemon *daemon);

#endif
