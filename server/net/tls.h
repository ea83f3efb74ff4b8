/* How the https door shakes hands. Loop thread only. */
#ifndef FOG_NET_TLS_H
#define FOG_NET_TLS_H

#include <uv.h>

#include "formats/certificate.h"

enum {
    /* Accepting is paced well below this. Only ClientHellos held back to land at once reach it. */
    LIMIT_TLS_HANDSHAKES_PER_TURN = 64
};

struct tls {
    /* Read at each handshake, so a reload need only replace what it points to. NULL for no TLS. */
    const struct certificate *certificate;
    const uv_loop_t *loop;
    uint64_t turn_ms;
    int turn_handshakes;
};

/* `tls` must outlive the context, which is to hold no certificate of its own. */
FOG_MUST_USE bool tls_configure(struct tls *tls, SSL_CTX *context);

#endif
