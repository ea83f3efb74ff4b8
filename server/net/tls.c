#include "net/tls.h"

#include <openssl/ssl.h>

/* OpenSSL calls this on a ClientHello, before the costly part. */
static int present_certificate(SSL *connection, void *argument)
{
    struct tls *tls = argument;
    if (tls->turn_ms != uv_now(tls->loop)) { /* That clock stands still for a turn. */
        tls->turn_ms = uv_now(tls->loop);
        tls->turn_handshakes = 0;
    }
    const struct certificate *certificate = tls->certificate;
    return ++tls->turn_handshakes <= LIMIT_TLS_HANDSHAKES_PER_TURN &&
           SSL_use_cert_and_key(connection, certificate->leaf, certificate->key, certificate->chain,
                                true) == 1;
}

bool tls_configure(struct tls *tls, SSL_CTX *context)
{
    SSL_CTX_set_cert_cb(context, present_certificate, tls);
    /* Connections are long, so resuming would save little, and its keys would never change. */
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_options(context, SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
    /* Most Unity versions lack TLS 1.3. Larger curves would let a client pick a costly handshake.
     */
    return SSL_CTX_set_num_tickets(context, 0) == 1 &&
           SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION) == 1 &&
           SSL_CTX_set1_groups_list(context, "X25519:P-256") == 1 &&
           SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20") == 1;
}
