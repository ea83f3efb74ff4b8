#include <stdio.h>
#include <string.h>

#include "formats/config.h"

#define DIGITS "0123456789"
#define HOST_CHARACTERS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-_"

enum {
    HOST_MAX_BYTES = 253,
    PORT_MAX_DIGITS = 5,
};

enum fog_status config_split_address(const char *text, struct config_address *address,
                                     struct fog_error *error)
{
    const bool is_bracketed = text[0] == '[';
    const char *host = text + is_bracketed;
    const size_t host_size = strspn(host, is_bracketed ? HOST_CHARACTERS ":%" : HOST_CHARACTERS);
    const char *separator = is_bracketed ? "]:" : ":";
    const bool has_port = strncmp(host + host_size, separator, strlen(separator)) == 0;
    const char *port = has_port ? host + host_size + strlen(separator) : "";
    int64_t number;
    if (host_size == 0 || host_size > HOST_MAX_BYTES || port[strspn(port, DIGITS)] != '\0' ||
        !text_to_int64(port, &number)) {
        return error_fail(error, FOG_INVALID,
                          "\"%.100s\" is not HOST:PORT, such as 127.0.0.1:7460 or [::1]:7460",
                          text);
    }
    if (number > UINT16_MAX || strlen(port) > PORT_MAX_DIGITS) {
        return error_fail(error, FOG_INVALID, "the port %.20s is not from 0 to %d", port,
                          UINT16_MAX);
    }
    snprintf(address->host, sizeof address->host, "%.*s", (int)host_size, host);
    address->port = (uint16_t)number;
    return FOG_OK;
}
