#include "fogctl/origin.h"

#include <string.h>

#include "base/text.h"

static bool is_loopback(const char *host)
{
    return strncmp(host, "127.", 4) == 0 || strcmp(host, "[::1]") == 0 ||
           strcmp(host, "localhost") == 0;
}

static void find_remote_host(const char *url, char host[HOST_SIZE])
{
    if (url == NULL || strncmp(url, "unix:", 5) == 0) {
        return;
    }
    const char *slashes = strstr(url, "://");
    const char *start = slashes != NULL ? slashes + 3 : url;
    const size_t size = start[0] == '[' ? strcspn(start, "]") + 1 : strcspn(start, ":/");
    snprintf(host, HOST_SIZE, "%.*s", (int)size, start);
    if (is_loopback(host)) {
        host[0] = '\0';
    }
}

/* False if that entrance does not serve the viewer. */
static bool try_entrance(struct origin *origin, const json_t *status, const char *scheme)
{
    const char *bound = json_string_value(json_object_get(status, scheme));
    const char *colon = bound != NULL ? strrchr(bound, ':') : NULL;
    if (colon == NULL ||
        !json_is_true(json_object_get(json_object_get(status, "viewer"), scheme))) {
        return false;
    }
    char *host = origin->host;
    snprintf(host, HOST_SIZE, "%.*s", (int)(colon - bound), bound);
    origin->scheme = scheme;
    origin->port = colon + 1;
    const bool is_remote = origin->remote_host[0] != '\0';
    const bool is_wildcard = strcmp(host, "0.0.0.0") == 0 || strcmp(host, "[::]") == 0;
    const bool needs_name = strcmp(scheme, "https") == 0; /* For the certificate. */
    origin->needs_tunnel = is_remote && is_loopback(host);
    if (is_remote && !origin->needs_tunnel && (is_wildcard || needs_name)) {
        text_copy(host, HOST_SIZE, origin->remote_host);
    } else if (is_wildcard) {
        text_copy(host, HOST_SIZE, host[0] == '[' ? "[::1]" : "127.0.0.1");
    }
    return true;
}

/* From afar, TLS is the better way; from here, the plain entrance needs no certificate. */
enum fog_status origin_choose(struct origin *origin, const json_t *status, const char *url,
                              struct fog_error *error)
{
    *origin = (struct origin){0};
    find_remote_host(url, origin->remote_host);
    const bool is_remote = origin->remote_host[0] != '\0';
    if ((is_remote && try_entrance(origin, status, "https") && !origin->needs_tunnel) ||
        try_entrance(origin, status, "http") || try_entrance(origin, status, "https")) {
        return FOG_OK;
    }
    return error_fail(error, FOG_UNAVAILABLE,
                      "the daemon serves no viewer; in [server] it needs viewer = yes, and either "
                      "an address for http, or one for https with viewer_on_https = yes");
}
