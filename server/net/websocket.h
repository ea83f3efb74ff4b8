/*
 * A connection that libwebsockets holds, which after an upgrade moves bytes between binary messages
 * and its session. It frees itself once both its socket and its session have ended.
 */
#ifndef FOG_NET_WEBSOCKET_H
#define FOG_NET_WEBSOCKET_H

#include <libwebsockets.h>

#include "net/http_exchange.h"

struct websocket;

/* Takes the descriptor. The connection's opaque user data is then its struct websocket. */
void websocket_adopt(struct http_server *server, int descriptor,
                     const struct sockaddr_storage *address);

struct http_exchange *websocket_exchange(struct websocket *websocket);

/* Ends its plain HTTP. Whatever token that showed, it is a stranger until its Hello. */
bool websocket_begin_upgrade(struct websocket *websocket);

/* For every event but those of plain HTTP. Returns what the protocol's callback should. */
int websocket_on_event(struct websocket *websocket, enum lws_callback_reasons reason,
                       struct bytes bytes);

#endif
