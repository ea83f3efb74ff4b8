/* Opening listening sockets. Each gives a descriptor, as systemd would, or -1 and an error. */
#ifndef FOG_NET_SOCKET_H
#define FOG_NET_SOCKET_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

/* `address` is HOST:PORT. Port 0 takes a free one. */
int socket_listen_tcp(const char *address, struct fog_error *error);

/* For this user alone. It replaces whatever is at the path, so hold the data folder's lock. */
int socket_listen_unix(const char *path, struct fog_error *error);

/* Where a TCP socket listens, as HOST:PORT. */
void socket_describe(int descriptor, char *text, size_t size);

#endif
