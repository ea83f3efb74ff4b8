/* Asking a daemon over HTTP. What these return lasts until the test ends. */
#ifndef FOG_SUPPORT_HTTP_H
#define FOG_SUPPORT_HTTP_H

#include "support/daemon.h"

/* Its HOST:PORT, from `status`. */
const char *http_address(const struct test_daemon *daemon);

/* What curl prints, which must succeed. As in CURL(address, "/metrics", "--head"). */
const char *http_curl(const char *const *arguments);
#define CURL(address, path, ...)                                                                   \
    http_curl(ARGUMENTS("/usr/bin/curl", "-q", "-sSg", "--noproxy", "*",                           \
                        test_format("http://%s%s", address, path), __VA_ARGS__))

const char *http_scrape(const char *address);

/* The value of a series that must be there, such as fogd_peers{role="source"}. */
double http_metric(const char *scrape, const char *series);

/* A connection to that port of loopback, on which the text has been sent. */
int http_dial(const char *address, const char *text);
void http_send(int descriptor, const char *text);

int http_count_descriptors(pid_t pid);

#endif
