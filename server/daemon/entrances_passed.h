/* Socket activation: the listening sockets that systemd passes in. */
#ifndef FOG_DAEMON_ENTRANCES_PASSED_H
#define FOG_DAEMON_ENTRANCES_PASSED_H

#include "net/gate.h"

/*
 * Gives a descriptor, or -1, for each entrance. Those named "protocol", "http" and "https" go where
 * they say, and unnamed ones fill what is left, in that order. It changes the environment: call it
 * before there are threads.
 */
FOG_MUST_USE enum fog_status entrances_take_passed(int passed[ENTRANCE_COUNT],
                                                   struct fog_error *error);

#endif
