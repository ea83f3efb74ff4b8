#include "net/lobby.h"

#include <stdlib.h>

#include "net/address.h"

struct origin {
    uint64_t key;
    size_t strangers;
};

void lobby_init(struct lobby *lobby, const char *entrance, struct log *log)
{
    *lobby = (struct lobby){.entrance = entrance, .log = log};
    list_init(&lobby->strangers);
}

static struct stranger *oldest(const struct lobby *lobby)
{
    return CONTAINER_OF(lobby->strangers.next, struct stranger, link);
}

bool lobby_has_room(const struct lobby *lobby, uint64_t now_ms)
{
    return lobby->count < lobby->most || oldest(lobby)->came_ms + LOBBY_GRACE_MS <= now_ms;
}

static enum fog_status join_origin(struct lobby *lobby, struct stranger *stranger, uint64_t key,
                                   struct fog_error *error)
{
    struct origin *origin = table_find(&lobby->origins, key);
    if (origin == NULL) {
        origin = calloc(1, sizeof *origin);
        if (origin == NULL || table_put(&lobby->origins, key, origin) != FOG_OK) {
            free(origin);
            return error_no_memory(error);
        }
        origin->key = key;
    } else if (origin->strangers >= lobby->most_per_origin) {
        return error_fail(error, FOG_UNAVAILABLE,
                          "this address is at its limit of %zu connections that have shown no "
                          "token (max_handshakes_per_address); try again",
                          lobby->most_per_origin);
    }
    origin->strangers++;
    stranger->origin = origin;
    return FOG_OK;
}

enum fog_status lobby_enter(struct lobby *lobby, struct stranger *stranger,
                            const struct sockaddr_storage *address, uint64_t now_ms,
                            struct fog_error *error)
{
    const uint64_t key = address_origin(address);
    if (key != 0 && join_origin(lobby, stranger, key, error) != FOG_OK) {
        char name[64];
        address_format(address, name, sizeof name);
        log_warning(lobby->log, "%s turned %s away: %s", lobby->entrance, name, error->message);
        lobby->turned_away++;
        return error->status;
    }
    if (lobby->count >= lobby->most) {
        log_warning(lobby->log,
                    "%s is at its limit of %zu connections that have shown no token "
                    "(max_handshakes); dropping the oldest",
                    lobby->entrance, lobby->most);
        lobby->turned_away++;
        struct stranger *unlucky = oldest(lobby);
        lobby_leave(unlucky);
        unlucky->cut(unlucky);
    }
    stranger->lobby = lobby;
    stranger->came_ms = now_ms;
    list_append(&lobby->strangers, &stranger->link);
    lobby->count++;
    return FOG_OK;
}

void lobby_leave(struct stranger *stranger)
{
    struct lobby *lobby = stranger->lobby;
    if (lobby == NULL) {
        return;
    }
    if (stranger->origin != NULL && --stranger->origin->strangers == 0) {
        table_remove(&lobby->origins, stranger->origin->key);
        free(stranger->origin);
    }
    link_remove(&stranger->link);
    lobby->count--;
    stranger->origin = NULL;
    stranger->lobby = NULL;
}

void lobby_free(struct lobby *lobby)
{
    table_free(&lobby->origins);
}
