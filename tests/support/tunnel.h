/*
 * A raw peer behind a WebSocket, with or without TLS, written apart from the daemon's and the
 * client's. A thread carries its bytes in messages cut at random, and reads no faster than the
 * peer.
 */
#ifndef FOG_SUPPORT_TUNNEL_H
#define FOG_SUPPORT_TUNNEL_H

#include "net/gate.h"
#include "support/peer.h"

/* A daemon's [server] section with every entrance open, for a test that has made "site". */
#define ALL_ENTRANCES                                                                              \
    "[server]\nhttps = 127.0.0.1:0\ntls_certificate = site.crt\ntls_key = site.key\n"

/* Writes NAME.crt, self-signed for 127.0.0.1, and NAME.key. `kind` is "ec", or as "rsa:2048". */
void tunnel_make_certificate(const char *name, const char *kind, int days);

/* Where an entrance listens, as HOST:PORT. */
const char *tunnel_address(const struct test_daemon *daemon, enum entrance entrance);

/* It lasts until the test ends. */
struct tunnel {
    struct peer *peer;
    _Atomic bool sends_text;
    _Atomic size_t largest_message; /* From the daemon. */
    _Atomic int close_status;       /* 0 until the daemon's Close has come. */
};

/* Does not wait for the daemon. At ENTRANCE_TCP, the peer is connected directly. */
struct tunnel *tunnel_connect(const char *address, enum entrance entrance);

/* Connects and is welcomed. */
struct tunnel *tunnel_open(const struct test_daemon *daemon, enum entrance entrance,
                           const char *token, const char *stream);

#endif
