/*
 * The plain HTTP side of a connection: one request at a time, whose response may come later and
 * goes out as fast as the client takes it. Loop thread only.
 */
#ifndef FOG_NET_HTTP_EXCHANGE_H
#define FOG_NET_HTTP_EXCHANGE_H

#include "net/http.h"

struct lws;

/* All of it is borrowed, until the server's `answer` returns. */
struct http_request {
    const char *path;          /* Decoded, and without its query. */
    struct bytes query;        /* Its decoded parts, each ending in a NUL. */
    const char *authorization; /* Both are "" if the header is absent. */
    const char *if_none_match;
    bool only_reads; /* GET or HEAD, with no body. Any other must be answered at once. */
    bool is_cut_off; /* The address held an escaped line end, and what followed it is lost. */
};

struct http_response {
    unsigned status;
    const char *content_type;
    const char *etag;  /* With one, it may be stored, and the body is static and never copied. */
    struct bytes body; /* Left out for HEAD. */
};

/* What the server's owner remembers of a connection. */
struct http_guest {
    void (*part)(struct http_guest *guest); /* The exchange is gone. */
};

struct http_exchange {
    struct http_server *server;
    struct visitor *visitor;
    const char *address;
    struct http_guest *guest; /* The owner's to set. */

    struct lws *wsi; /* NULL once it has ended. */
    struct link busy;
    struct buffer copy;
    struct bytes unsent;
    bool is_head;
    bool is_answered;
    bool is_last;
    bool has_failed;
};

/* For the owner, once for each request. The exchange never ends before this returns. */
void http_respond(struct http_exchange *exchange, const struct http_response *response);
void http_respond_with_text(struct http_exchange *exchange, unsigned status, const char *text);

/* For the server. The first two return whether the connection goes on. */
bool http_exchange_begin(struct http_exchange *exchange);
bool http_exchange_resume(struct http_exchange *exchange);
void http_exchange_pace(struct http_exchange *exchange);
void http_exchange_end(struct http_exchange *exchange);

#endif
