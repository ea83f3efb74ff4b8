/* Socket activation: the listening sockets that systemd passes in. */
#ifndef FOG_DAEMON_DOORS_PASSED_H
#define FOG_DAEMON_DOORS_PASSED_H

#include "net/gate.h"

/*
 * Gives a descriptor, or -1, for each door. Those named "protocol", "http" and "https" go where
 * they say, and unnamed ones fill what is left, in that order. It changes the environment: call it
 * before there are threads.
 */
FOG_MUST_USE enum fog_status doors_take_passed(int passed[DOOR_COUNT], struct fog_error *error);

#endif
