/* One request and its response, on a connection that libwebsockets has read the head of. */
#ifndef FOG_NET_HTTP_EXCHANGE_H
#define FOG_NET_HTTP_EXCHANGE_H

#include "net/http.h"

struct lws;

/* True if part of the response is still to be sent. Otherwise the connection is done with. */
bool http_exchange(struct http_server *server, struct lws *wsi);

#endif
