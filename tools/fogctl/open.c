/* A link to the viewer. Its token is in the fragment, which a browser sends to nobody. */
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fogctl/connection.h"
#include "fogctl/print.h"

enum {
    HOUR_MS = 60 * 60 * 1000,
    HOST_SIZE = 320,
};

/* Where a browser on this machine finds the viewer. */
struct origin {
    const char *scheme;
    char host[HOST_SIZE];
    const char *port; /* Borrowed from the status. */
    bool needs_tunnel;
};

static bool is_loopback(const char *host)
{
    return strncmp(host, "127.", 4) == 0 || strcmp(host, "[::1]") == 0 ||
           strcmp(host, "localhost") == 0;
}

/* The host in --connect. Empty if the daemon is on this machine. */
static void find_remote_host(const struct invocation *invocation, char host[HOST_SIZE])
{
    const char *url = invocation->options[OPTION_CONNECT].text;
    host[0] = '\0';
    if (url != NULL && strncmp(url, "unix:", 5) != 0) {
        const char *start = strstr(url, "://") ? strstr(url, "://") + 3 : url;
        const size_t size = start[0] == '[' ? strcspn(start, "]") + 1 : strcspn(start, ":/");
        snprintf(host, HOST_SIZE, "%.*s", (int)size, start);
    }
}

/* False if that entrance does not serve the viewer. */
static bool find_origin(const json_t *status, const char *scheme, const char *remote_host,
                        struct origin *origin)
{
    const char *bound = json_string_value(json_object_get(status, scheme));
    const char *colon = bound != NULL ? strrchr(bound, ':') : NULL;
    if (colon == NULL ||
        !json_is_true(json_object_get(json_object_get(status, "viewer"), scheme))) {
        return false;
    }
    *origin = (struct origin){.scheme = scheme, .port = colon + 1};
    char *host = origin->host;
    snprintf(host, HOST_SIZE, "%.*s", (int)(colon - bound), bound);
    const bool is_remote = remote_host[0] != '\0' && !is_loopback(remote_host);
    const bool is_wildcard = strcmp(host, "0.0.0.0") == 0 || strcmp(host, "[::]") == 0;
    const bool needs_name = strcmp(scheme, "https") == 0; /* For the certificate. */
    if (is_loopback(host)) {
        origin->needs_tunnel = is_remote;
    } else if (is_remote && (is_wildcard || needs_name)) {
        text_copy(host, HOST_SIZE, remote_host);
    } else if (is_wildcard) {
        text_copy(host, HOST_SIZE, host[0] == '[' ? "[::1]" : "127.0.0.1");
    }
    return true;
}

/* From afar, TLS is the better way; from here, the plain entrance needs no certificate. */
static enum fog_status choose_origin(const json_t *status, const char *remote_host,
                                     struct origin *origin, struct fog_error *error)
{
    const bool is_remote = remote_host[0] != '\0' && !is_loopback(remote_host);
    if ((is_remote && find_origin(status, "https", remote_host, origin) && !origin->needs_tunnel) ||
        find_origin(status, "http", remote_host, origin) ||
        find_origin(status, "https", remote_host, origin)) {
        return FOG_OK;
    }
    return error_fail(error, FOG_UNAVAILABLE,
                      "the daemon serves no viewer; in [server] it needs viewer = yes, and either "
                      "an address for http, or one for https with viewer_on_https = yes");
}

static enum fog_status check_scene(struct connection *connection, const char *scene,
                                   struct fog_error *error)
{
    if (scene == NULL) {
        return FOG_OK;
    }
    json_t *answer = NULL;
    const enum fog_status status =
        connection_call(connection, "instances",
                        json_pack("{s:s, s:i}", "scene", scene, "limit", 1), &answer, error);
    json_decref(answer);
    return status;
}

static void write_link(FILE *out, const struct invocation *invocation, const struct origin *origin,
                       const char *token)
{
    fprintf(out, "%s://%s:%s/#token=%s", origin->scheme, origin->host, origin->port, token);
    const char *scene = invocation->options[OPTION_SCENE].text;
    if (scene != NULL) {
        fputs("&scene=", out);
        for (const uint8_t *at = (const uint8_t *)scene; *at != '\0'; at++) {
            fprintf(out, isalnum(*at) || strchr("-._~", *at) ? "%c" : "%%%02X", *at);
        }
    }
    if (invocation_has(invocation, OPTION_CHARACTER)) {
        fprintf(out, "&character=%lld", (long long)invocation->options[OPTION_CHARACTER].integer);
    }
}

static enum fog_status print_link(const struct invocation *invocation, const struct origin *origin,
                                  json_t *minted, struct fog_error *error)
{
    char *link = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&link, &size);
    if (out == NULL) {
        return error_no_memory(error);
    }
    const char *token = json_string_value(json_object_get(minted, "token"));
    write_link(out, invocation, origin, token != NULL ? token : "");
    const bool is_whole =
        fclose(out) == 0 && json_object_set_new(minted, "url", json_string(link)) == 0;
    if (is_whole && invocation_has(invocation, OPTION_JSON)) {
        print_json(minted);
    } else if (is_whole) {
        text_make_printable(link);
        puts(link);
    }
    free(link);
    return is_whole ? FOG_OK : error_no_memory(error);
}

static enum fog_status open_viewer(struct connection *connection,
                                   const struct invocation *invocation, const json_t *status,
                                   struct fog_error *error)
{
    const struct option_value *life = &invocation->options[OPTION_LIFE];
    char remote_host[HOST_SIZE];
    find_remote_host(invocation, remote_host);
    struct origin origin;
    json_t *minted = NULL;
    if (choose_origin(status, remote_host, &origin, error) != FOG_OK ||
        check_scene(connection, invocation->options[OPTION_SCENE].text, error) != FOG_OK ||
        connection_call(connection, "token",
                        connection_add_person(json_pack(
                            "{s:s, s:s, s:I}", "role", "support", "subject", "viewer", "life_ms",
                            (json_int_t)(life->text != NULL ? life->integer : HOUR_MS))),
                        &minted, error) != FOG_OK) {
        return error->status;
    }
    if (origin.needs_tunnel) {
        fprintf(stderr,
                "fogctl: the viewer is on the daemon's loopback; reach it with\n"
                "  ssh -N -L %s:%s:%s %s\n",
                origin.port, origin.host, origin.port, remote_host);
    }
    const enum fog_status result = print_link(invocation, &origin, minted, error);
    json_decref(minted);
    return result;
}

enum fog_status command_open(const struct invocation *invocation, struct fog_error *error)
{
    struct connection connection;
    json_t *status = NULL;
    enum fog_status result = connection_open(&connection, invocation, NULL, error);
    if (result != FOG_OK) {
        return result;
    }
    result = connection_call(&connection, "status", json_object(), &status, error);
    if (result == FOG_OK) {
        result = open_viewer(&connection, invocation, status, error);
    }
    json_decref(status);
    connection_close(&connection);
    return result;
}
