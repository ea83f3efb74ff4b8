/* Socket activation: the listening sockets that systemd passes in. */
#ifndef FOG_DAEMON_DOORS_PASSED_H
#define FOG_DAEMON_DOORS_PASSED_H

#include "base/error.h"

enum passed_socket {
    PASSED_PROTOCOL,
    PASSED_HTTP,
    PASSED_COUNT,
};

/*
 * Gives a descriptor, or -1, for each. Those named "protocol" and "http" go where they say, and
 * unnamed ones fill what is left, in that order. It changes the environment: call it before there
 * are threads.
 */
FOG_MUST_USE enum fog_status doors_take_passed(int passed[PASSED_COUNT], struct fog_error *error);

#endif
