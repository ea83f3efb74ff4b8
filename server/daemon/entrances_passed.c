#include "daemon/entrances_passed.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <systemd/sd-daemon.h>

static const char *const entrance_names[ENTRANCE_COUNT] = {"protocol", "http", "https"};

/* Without FileDescriptorName=, systemd gives the unit's name, and libsystemd "unknown". */
static bool is_unnamed(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return strcmp(name, "unknown") == 0 || (suffix != NULL && strcmp(suffix, ".socket") == 0);
}

static enum fog_status place(int passed[ENTRANCE_COUNT], int descriptor, const char *name,
                             struct fog_error *error)
{
    /* Above all not a Unix socket, whose peers would be taken for admins. */
    if (sd_is_socket_inet(descriptor, AF_UNSPEC, SOCK_STREAM, 1, 0) <= 0) {
        return error_fail(error, FOG_INVALID,
                          "the passed socket \"%s\" is not a listening TCP socket; use "
                          "ListenStream=HOST:PORT and Accept=no",
                          name);
    }
    bool is_known = false;
    for (int entrance = 0; entrance < ENTRANCE_COUNT; entrance++) {
        const bool fits = is_unnamed(name) || strcmp(name, entrance_names[entrance]) == 0;
        if (fits && passed[entrance] < 0) {
            passed[entrance] = descriptor;
            return FOG_OK;
        }
        is_known |= fits;
    }
    return error_fail(error, FOG_INVALID,
                      "the passed socket \"%s\" %s; pass at most one each with "
                      "FileDescriptorName=protocol, http and https",
                      name, is_known ? "is one too many" : "has an unknown name");
}

static enum fog_status place_each(int passed[ENTRANCE_COUNT], char *const *names, int count,
                                  bool unnamed, struct fog_error *error)
{
    for (int i = 0; i < count; i++) {
        if (is_unnamed(names[i]) == unnamed &&
            place(passed, SD_LISTEN_FDS_START + i, names[i], error) != FOG_OK) {
            return FOG_INVALID;
        }
    }
    return FOG_OK;
}

enum fog_status entrances_take_passed(int passed[ENTRANCE_COUNT], struct fog_error *error)
{
    passed[ENTRANCE_TCP] = passed[ENTRANCE_HTTP] = passed[ENTRANCE_HTTPS] = -1;
    char **names = NULL;
    const int count = sd_listen_fds_with_names(true, &names);
    if (count < 0) {
        return error_fail(error, FOG_INVALID,
                          "cannot take the sockets that LISTEN_FDS and LISTEN_FDNAMES describe: %s",
                          strerror(-count));
    }
    enum fog_status status = place_each(passed, names, count, false, error);
    if (status == FOG_OK) {
        status = place_each(passed, names, count, true, error);
    }
    for (int i = 0; i < count; i++) {
        free(names[i]);
    }
    free(names);
    return status;
}
