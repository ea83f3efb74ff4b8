#include "net/gate.h"

#include "wire/frame.h"

static enum fog_status check_room(const struct visitor *visitor, struct fog_error *error)
{
    const struct gate *gate = visitor->gate;
    const size_t most = visitor->is_local ? LIMIT_LOCAL_PEERS : gate->max_peers;
    if (gate->hub == NULL) {
        return error_fail(error, FOG_UNAVAILABLE,
                          "the daemon is recovering or stopping; try again");
    }
    if ((visitor->is_local ? gate->local_peers : gate->network_peers) >= most) {
        return error_fail(error, FOG_UNAVAILABLE, "the daemon is at its limit of %zu connections",
                          most);
    }
    return FOG_OK;
}

static void count_in(struct visitor *visitor, size_t *count)
{
    visitor->counted_in = count;
    ++*count;
}

enum fog_status gate_admit(struct visitor *visitor, const char *address, struct fog_error *error)
{
    struct gate *gate = visitor->gate;
    if (check_room(visitor, error) == FOG_OK &&
        (visitor->session =
             session_open(gate->hub, &visitor->transport, address, visitor->is_local)) == NULL) {
        error_set(error, FOG_NO_MEMORY, "out of memory");
    }
    if (visitor->session == NULL) {
        gate->turned_away++;
        log_warning(gate->log, "turned %s away: %s", address, error->message);
        return error->status;
    }
    if (visitor->is_local) {
        count_in(visitor, &gate->local_peers);
    }
    return FOG_OK;
}

void gate_review(struct visitor *visitor)
{
    const enum session_state state = visitor->session->state;
    if (visitor->counted_in != NULL || (state != SESSION_WELCOMING && state != SESSION_OPEN)) {
        return;
    }
    /* Strangers hold no places, so others may have taken the last one since it was admitted. */
    struct fog_error error;
    if (check_room(visitor, &error) == FOG_OK) {
        lobby_leave(&visitor->stranger);
        count_in(visitor, &visitor->gate->network_peers);
    } else {
        visitor->gate->turned_away++;
        session_dismiss(visitor->session, &error);
    }
}

void gate_keep_reader(struct visitor *visitor)
{
    if (visitor->counted_in == NULL && visitor->gate->readers < LIMIT_READERS) {
        lobby_leave(&visitor->stranger);
        count_in(visitor, &visitor->gate->readers);
    }
}

void gate_leave(struct visitor *visitor)
{
    lobby_leave(&visitor->stranger);
    if (visitor->counted_in != NULL) {
        --*visitor->counted_in;
    }
    visitor->counted_in = NULL;
    visitor->session = NULL;
}

void gate_write_goodbye(struct buffer *out, const struct fog_error *error)
{
    Fog__Error goodbye = message_from_error(error);
    Fog__ServerMessage message = FOG__SERVER_MESSAGE__INIT;
    message.body_case = FOG__SERVER_MESSAGE__BODY_GOODBYE;
    message.goodbye = &goodbye;
    frame_write(out, &message.base);
}
