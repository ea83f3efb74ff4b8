#include "net/address.h"

#include <stdio.h>
#include <string.h>
#include <uv.h>

#include "base/array.h"

void address_format(const struct sockaddr_storage *address, char *text, size_t size)
{
    char host[INET6_ADDRSTRLEN] = "?";
    uv_ip_name((const struct sockaddr *)address, host, sizeof host);
    if (address->ss_family == AF_INET6) {
        snprintf(text, size, "[%s]:%d", host,
                 ntohs(((const struct sockaddr_in6 *)address)->sin6_port));
    } else {
        snprintf(text, size, "%s:%d", host, ntohs(((const struct sockaddr_in *)address)->sin_port));
    }
}

/* An IPv6 socket shows its IPv4 peers as ::ffff:a.b.c.d, so IPv4 is given that form throughout. */
#define MAPPED(a, b) [10] = 0xff, 0xff, a, b

static struct in6_addr widen(const struct sockaddr_storage *address)
{
    if (address->ss_family == AF_INET6) {
        return ((const struct sockaddr_in6 *)address)->sin6_addr;
    }
    struct in6_addr wide = {.s6_addr = {MAPPED(0, 0)}};
    wide.s6_addr32[3] = ((const struct sockaddr_in *)address)->sin_addr.s_addr;
    return wide;
}

static const struct range {
    uint8_t prefix[16];
    unsigned bits;
    bool is_loopback;
} private_ranges[] = {
    {{MAPPED(127, 0)}, 96 + 8, true},
    {{[15] = 1}, 128, true},
    {{MAPPED(10, 0)}, 96 + 8, false},
    {{MAPPED(172, 16)}, 96 + 12, false},
    {{MAPPED(192, 168)}, 96 + 16, false},
    {{MAPPED(100, 64)}, 96 + 10, false},  /* Shared space, which overlay networks use. */
    {{MAPPED(169, 254)}, 96 + 16, false}, /* Link-local. */
    {{0xfe, 0x80}, 10, false},            /* Likewise. */
    {{0xfc}, 7, false},                   /* Unique local. */
};

static const struct range *find_private_range(const struct in6_addr *address)
{
    for (size_t i = 0; i < COUNT_OF(private_ranges); i++) {
        const struct range *range = &private_ranges[i];
        const unsigned whole = range->bits / 8;
        const unsigned rest = range->bits % 8;
        if (memcmp(address->s6_addr, range->prefix, whole) == 0 &&
            (rest == 0 || (address->s6_addr[whole] ^ range->prefix[whole]) >> (8 - rest) == 0)) {
            return range;
        }
    }
    return NULL;
}

bool address_is_public(const struct sockaddr_storage *address)
{
    const struct in6_addr wide = widen(address);
    return find_private_range(&wide) == NULL;
}

uint64_t address_origin(const struct sockaddr_storage *address)
{
    const struct in6_addr wide = widen(address);
    const struct range *range = find_private_range(&wide);
    uint64_t halves[2];
    memcpy(halves, &wide, sizeof halves);
    return range != NULL && range->is_loopback ? 0 : halves[IN6_IS_ADDR_V4MAPPED(&wide)];
}
