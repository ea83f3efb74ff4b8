#include "net/gate.h"

#include "wire/frame.h"

struct session *gate_admit(struct gate *gate, struct transport *transport, const char *address,
                           bool is_local, struct fog_error *error)
{
    size_t *count = is_local ? &gate->local_peers : &gate->network_peers;
    const size_t most = is_local ? LIMIT_LOCAL_PEERS : gate->max_peers;
    struct session *session = NULL;
    if (gate->hub == NULL) {
        error_set(error, FOG_UNAVAILABLE, "the daemon is recovering or stopping; try again");
    } else if (*count >= most) {
        error_set(error, FOG_UNAVAILABLE, "the daemon is at its limit of %zu connections", most);
    } else if ((session = session_open(gate->hub, transport, address, is_local)) == NULL) {
        error_set(error, FOG_NO_MEMORY, "out of memory");
    }
    if (session == NULL) {
        gate->turned_away++;
        log_warning(gate->log, "turned %s away: %s", address, error->message);
        return NULL;
    }
    ++*count;
    return session;
}

void gate_leave(struct gate *gate, bool is_local)
{
    --*(is_local ? &gate->local_peers : &gate->network_peers);
}

void gate_write_goodbye(struct buffer *out, const struct fog_error *error)
{
    Fog__Error goodbye = message_from_error(error);
    Fog__ServerMessage message = FOG__SERVER_MESSAGE__INIT;
    message.body_case = FOG__SERVER_MESSAGE__BODY_GOODBYE;
    message.goodbye = &goodbye;
    frame_write(out, &message.base);
}

void gate_format_address(const struct sockaddr_storage *address, char *text, size_t size)
{
    char host[INET6_ADDRSTRLEN] = "?";
    uv_ip_name((const struct sockaddr *)address, host, sizeof host);
    if (address->ss_family == AF_INET6) {
        snprintf(text, size, "[%s]:%d", host,
                 ntohs(((const struct sockaddr_in6 *)address)->sin6_port));
    } else {
        snprintf(text, size, "%s:%d", host, ntohs(((const struct sockaddr_in *)address)->sin_port));
    }
}
