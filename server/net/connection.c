#include "net/connection.h"

#include <stdlib.h>

#include "net/address.h"
#include "net/socket.h"

enum {
    WRITE_BYTES = 16 << 10
};

struct connection {
    union {
        uv_handle_t handle;
        uv_stream_t stream;
        uv_tcp_t tcp;
        uv_pipe_t pipe;
    };
    struct visitor visitor;
    bool is_reading;
    bool has_hung_up;

    /* libuv's queue has no bound, so it holds one write, and the rest stays with the session. */
    uv_write_t write;
    struct buffer writing;
};

static void update(struct transport *transport);

static void free_connection(uv_handle_t *handle)
{
    struct connection *connection = handle->data;
    buffer_free(&connection->writing);
    free(connection);
}

static void drop(struct transport *transport)
{
    struct connection *connection = CONTAINER_OF(transport, struct connection, visitor.transport);
    gate_leave(&connection->visitor);
    uv_close(&connection->handle, free_connection);
}

static void cut(struct stranger *stranger)
{
    session_drop(CONTAINER_OF(stranger, struct visitor, stranger)->session);
}

static void lend_buffer(uv_handle_t *handle, size_t suggested_size, uv_buf_t *buffer)
{
    (void)suggested_size;
    struct gate *gate = ((struct connection *)handle->data)->visitor.gate;
    *buffer = uv_buf_init(gate->read_buffer, sizeof gate->read_buffer);
}

static void follow_appetite(struct connection *connection);

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer)
{
    struct connection *connection = stream->data;
    if (size > 0) {
        session_receive(connection->visitor.session,
                        (struct bytes){(uint8_t *)buffer->base, (size_t)size});
    } else if (size == UV_EOF) {
        session_end_input(connection->visitor.session);
    } else if (size < 0) {
        session_drop(connection->visitor.session);
        return;
    }
    follow_appetite(connection);
}

static void follow_appetite(struct connection *connection)
{
    const bool wants_input = session_wants_input(connection->visitor.session);
    if (wants_input && !connection->is_reading) {
        uv_read_start(&connection->stream, lend_buffer, on_read);
    } else if (!wants_input && connection->is_reading) {
        uv_read_stop(&connection->stream);
    }
    connection->is_reading = wants_input;
}

static void on_written(uv_write_t *write, int code)
{
    struct connection *connection = CONTAINER_OF(write, struct connection, write);
    buffer_free(&connection->writing);
    if (connection->visitor.session != NULL && code < 0) {
        session_drop(connection->visitor.session);
    } else if (connection->visitor.session != NULL) {
        update(&connection->visitor.transport);
    }
}

/* Sends what the socket takes now, and queues a little more in order to hear when it has room. */
static bool send_output(struct connection *connection)
{
    struct bytes output = session_output(connection->visitor.session);
    if (output.size == 0 || connection->writing.size > 0) {
        return true;
    }
    uv_buf_t buffer = uv_buf_init((char *)output.data, (unsigned)output.size);
    const int sent = uv_try_write(&connection->stream, &buffer, 1);
    if (sent < 0 && sent != UV_EAGAIN) {
        return false;
    }
    const size_t taken = (size_t)MAX_OF(sent, 0);
    buffer_append(&connection->writing, output.data + taken,
                  MIN_OF(output.size - taken, WRITE_BYTES));
    session_sent(connection->visitor.session, taken + connection->writing.size);
    buffer = uv_buf_init((char *)connection->writing.data, (unsigned)connection->writing.size);
    return !connection->writing.failed &&
           (buffer.len == 0 ||
            uv_write(&connection->write, &connection->stream, &buffer, 1, on_written) == 0);
}

static void update(struct transport *transport)
{
    struct connection *connection = CONTAINER_OF(transport, struct connection, visitor.transport);
    struct session *session = connection->visitor.session;
    gate_review(&connection->visitor);
    if (!send_output(connection)) {
        session_drop(session);
        return;
    }
    follow_appetite(connection);
    if (!session_is_over(session) || connection->writing.size > 0) {
        return;
    }
    /* Closing with input unread would reset the connection, and could destroy the goodbye. */
    uv_os_fd_t descriptor;
    if (!connection->is_reading) {
        session_drop(session);
    } else if (!connection->has_hung_up && uv_fileno(&connection->handle, &descriptor) == 0) {
        connection->has_hung_up = shutdown(descriptor, SHUT_WR) == 0;
    }
}

static enum fog_status admit(struct connection *connection, struct fog_error *error)
{
    struct visitor *visitor = &connection->visitor;
    char address[SESSION_ADDRESS_SIZE];
    uv_os_fd_t descriptor = -1;
    uv_fileno(&connection->handle, &descriptor);
    if (visitor->is_local) {
        struct ucred peer = {.uid = (uid_t)-1};
        getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
        snprintf(address, sizeof address, "uid:%u", peer.uid);
        return gate_admit(visitor, address, error);
    }
    socket_tune(descriptor);
    struct sockaddr_storage peer = {0};
    uv_tcp_getpeername(&connection->tcp, (struct sockaddr *)&peer, &(int){sizeof peer});
    address_format(&peer, address, sizeof address);
    const enum fog_status status =
        lobby_enter(&visitor->gate->lobbies[ENTRANCE_TCP], &visitor->stranger, &peer,
                    uv_now(connection->handle.loop), error);
    return status == FOG_OK ? gate_admit(visitor, address, error) : status;
}

static void turn_away(struct connection *connection, const struct fog_error *error)
{
    gate_write_goodbye(&connection->writing, error);
    const uv_buf_t buffer =
        uv_buf_init((char *)connection->writing.data, (unsigned)connection->writing.size);
    uv_try_write(&connection->stream, &buffer, 1);
    drop(&connection->visitor.transport);
}

bool connection_accept(struct gate *gate, uv_stream_t *listener)
{
    const bool is_local = listener->type == UV_NAMED_PIPE;
    if (gate->is_starting ||
        (!is_local && !lobby_has_room(&gate->lobbies[ENTRANCE_TCP], uv_now(listener->loop)))) {
        return false;
    }
    struct connection *connection = calloc(1, sizeof *connection);
    if (connection == NULL) {
        return false;
    }
    connection->visitor = (struct visitor){
        .transport = {update, drop}, .stranger.cut = cut, .gate = gate, .is_local = is_local};
    if (is_local) {
        uv_pipe_init(listener->loop, &connection->pipe, 0);
    } else {
        uv_tcp_init(listener->loop, &connection->tcp);
    }
    connection->handle.data = connection;
    if (uv_accept(listener, &connection->stream) != 0) {
        uv_close(&connection->handle, free_connection);
        return true;
    }
    struct fog_error error;
    if (admit(connection, &error) != FOG_OK) {
        turn_away(connection, &error);
    } else {
        follow_appetite(connection);
    }
    return true;
}
