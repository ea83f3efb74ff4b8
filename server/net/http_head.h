/* The head of a request as libwebsockets has parsed it, and the head of every response. */
#ifndef FOG_NET_HTTP_HEAD_H
#define FOG_NET_HTTP_HEAD_H

#include "net/http_exchange.h"

struct http_head {
    struct http_request request;
    bool is_head;
    bool is_last; /* The connection cannot carry another request. */
    char text[LIMIT_HTTP_HEAD_BYTES];
};

bool http_head_read(struct lws *wsi, struct http_head *head);
bool http_head_write(struct lws *wsi, const struct http_response *response, bool is_last);

#endif
