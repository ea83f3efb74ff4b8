/* What an IP address says about who can reach it, or who is behind it. */
#ifndef FOG_NET_ADDRESS_H
#define FOG_NET_ADDRESS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

/* As HOST:PORT, or [HOST]:PORT for IPv6. */
void address_format(const struct sockaddr_storage *address, char *text, size_t size);

/* Neither loopback nor in a range that the internet does not route. A wildcard is public. */
bool address_is_public(const struct sockaddr_storage *address);

/* The same for all that one customer may hold: an IPv4 address, or an IPv6 /64. 0 for loopback. */
uint64_t address_origin(const struct sockaddr_storage *address);

#endif
