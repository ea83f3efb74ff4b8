#include "daemon/doors_check.h"

#include <string.h>
#include <time.h>

#include "net/address.h"
#include "net/socket.h"

const char *doors_key(enum door door)
{
    static const char *const keys[DOOR_COUNT] = {"listen", "http", "https"};
    return keys[door];
}

const char *doors_setting(const struct config *config, enum door door)
{
    const struct server_config *server = &config->server;
    return (const char *[DOOR_COUNT]){server->listen, server->http, server->https}[door];
}

static enum fog_status require_certificate(const struct config *config, struct fog_error *error)
{
    if (config->certificate.leaf == NULL) {
        return error_fail(error, FOG_INVALID,
                          "https needs a certificate; set tls_certificate and tls_key in the "
                          "config's [server] section");
    }
    return FOG_OK;
}

enum fog_status doors_check_address(const struct config *config, enum door door,
                                    const struct sockaddr_storage *address, struct fog_error *error)
{
    if (door == DOOR_HTTPS) {
        return require_certificate(config, error);
    }
    if (config->server.allow_plain_public || !address_is_public(address)) {
        return FOG_OK;
    }
    char name[CONFIG_ADDRESS_SIZE];
    address_format(address, name, sizeof name);
    return error_fail(error, FOG_INVALID,
                      "%s on %s would take tokens unencrypted on a public address; use a private "
                      "one, with https for players, or behind a firewall set "
                      "allow_plain_public = yes in [server]",
                      doors_key(door), name);
}

enum fog_status doors_check_certificate(const struct config *config, const char *https,
                                        struct fog_error *error)
{
    if (strcmp(https, "off") == 0) {
        return FOG_OK;
    }
    enum fog_status status = require_certificate(config, error);
    if (status == FOG_OK &&
        (status = certificate_check_time(&config->certificate, time(NULL), error)) != FOG_OK) {
        error_prefix(error, "%s: ", config->server.tls_certificate);
    }
    return status;
}

enum fog_status doors_check_config(const struct config *config, struct fog_error *error)
{
    for (enum door door = 0; door < DOOR_COUNT; door++) {
        const char *setting = doors_setting(config, door);
        struct sockaddr_storage address;
        if (strcmp(setting, "off") != 0 &&
            (socket_resolve(setting, &address, error) != FOG_OK ||
             doors_check_address(config, door, &address, error) != FOG_OK)) {
            return error->status;
        }
    }
    /* Even with https off, the certificate may be for a socket that systemd passes. */
    return config->certificate.leaf == NULL ? FOG_OK : doors_check_certificate(config, "", error);
}
