#include "net/listener.h"

#include "net/connection.h"

static void on_connection(uv_stream_t *stream, int code)
{
    struct listener *listener = stream->data;
    if (code < 0) {
        log_error(listener->gate->log, "cannot accept a connection: %s", uv_strerror(code));
        return;
    }
    /* libuv offers no other connection until this one is taken. */
    listener->has_stalled = !connection_accept(listener->gate, stream);
}

enum fog_status listener_start(struct listener *listener, uv_loop_t *loop, struct gate *gate,
                               int descriptor, struct fog_error *error)
{
    int code;
    listener->gate = gate;
    if (uv_guess_handle(descriptor) == UV_NAMED_PIPE) {
        uv_pipe_init(loop, &listener->pipe, 0);
        code = uv_pipe_open(&listener->pipe, descriptor);
    } else {
        uv_tcp_init(loop, &listener->tcp);
        code = uv_tcp_open(&listener->tcp, descriptor);
    }
    listener->handle.data = listener;
    if (code != 0 || (code = uv_listen(&listener->stream, SOMAXCONN, on_connection)) != 0) {
        return error_fail(error, FOG_IO, "cannot listen: %s", uv_strerror(code));
    }
    return FOG_OK;
}

void listener_retry(struct listener *listener)
{
    if (listener->gate != NULL && listener->has_stalled) {
        on_connection(&listener->stream, 0);
    }
}

void listener_stop(struct listener *listener)
{
    if (listener->gate != NULL) {
        listener->gate = NULL;
        uv_close(&listener->handle, NULL);
    }
}
