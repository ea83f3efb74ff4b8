/*
 * How the https entrance shakes hands. Loop thread only.
 *
 * Handshakes run on the loop, so each turn they get a few milliseconds between them. Those that
 * miss out find nothing to read, and since their sockets stay readable, go on in a later turn.
 */
#ifndef FOG_NET_TLS_H
#define FOG_NET_TLS_H

#include "formats/certificate.h"

struct tls {
    /* Read at each handshake, so a reload need only replace what it points to. NULL for no TLS. */
    const struct certificate *certificate;
    uint64_t turn_ends_ns; /* 0 until a handshake reads in this turn. */
    bool has_put_off;
    bool had_put_off; /* In the turn before. */
};

/* `tls` must outlive the context, which is to hold no certificate of its own. */
FOG_MUST_USE bool tls_configure(struct tls *tls, SSL_CTX *context);

void tls_begin_turn(struct tls *tls);

/* Whether the handshakes under way already want more time than they get. */
bool tls_is_behind(const struct tls *tls);

#endif
