#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/limits.h"
#include "bench/unruly.h"
#include "wire/frame.h"

enum {
    READ_BYTES = 256 << 10,
    PATIENCE_MS = 60 * 1000,
};

static void exchange(struct cord *cord)
{
    struct pollfd wait = {cord->socket, cord->output.size ? POLLIN | POLLOUT : POLLIN, 0};
    if (poll(&wait, 1, PATIENCE_MS) == 0) {
        errx(EXIT_FAILURE, "the daemon has been silent for a minute");
    }
    cord_write(cord, SIZE_MAX);
    cord_read(cord);
}

void cord_open(struct cord *cord, const char *address)
{
    const struct sockaddr_in to = {.sin_family = AF_INET,
                                   .sin_port =
                                       htons((uint16_t)strtol(strrchr(address, ':') + 1, NULL, 10)),
                                   .sin_addr = {htonl(INADDR_LOOPBACK)}};
    cord->socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (cord->socket < 0 || connect(cord->socket, (const struct sockaddr *)&to, sizeof to) != 0) {
        err(EXIT_FAILURE, "cannot connect to %s", address);
    }
    setsockopt(cord->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (!cord->is_http) {
        char stream[32];
        snprintf(stream, sizeof stream, "cord %d", cord->index);
        CORD_SEND(cord, Hello, hello, HELLO, .version = 1, .token = (char *)cord->token,
                  .stream = stream);
        while (!cord->is_welcome) {
            exchange(cord);
        }
    }
}

void cord_close(struct cord *cord)
{
    close(cord->socket);
    buffer_free(&cord->input);
    buffer_free(&cord->output);
    json_decref(cord->answer);
}

void cord_send(struct cord *cord, Fog__ClientMessage message)
{
    message.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&fog__client_message__descriptor);
    frame_write(&cord->output, &message.base);
}

void cord_command(struct cord *cord, Fog__Command command)
{
    command.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&fog__command__descriptor);
    command.number = ++cord->numbered;
    cord_send(cord, (Fog__ClientMessage){.body_case = FOG__CLIENT_MESSAGE__BODY_COMMAND,
                                         .command = &command});
}

/* Each sample's time is its number, so those of one character are soon enough to be joined. */
void cord_report(struct cord *cord, const char *scene, float radius, const struct spot *spots,
                 size_t count)
{
    int64_t *whole = bench_need(calloc(2 * count, sizeof *whole));
    float *real = bench_need(calloc(3 * count, sizeof *real));
    for (size_t i = 0; i < count; i++) {
        whole[i] = spots[i].character;
        whole[count + i] = (int64_t)(cord->numbered + i + 1) * (radius > 255 ? 1000 : 1);
        real[i] = spots[i].x;
        real[count + i] = spots[i].z;
        real[2 * count + i] = radius;
    }
    CORD_SEND(cord, Samples, samples, SAMPLES, .first_number = cord->numbered + 1,
              .scene = (char *)scene, .n_character = count, .character = whole, .n_time_ms = count,
              .time_ms = whole + count, .n_x = count, .x = real, .n_z = count, .z = real + count,
              .n_radius = radius > 0 ? count : 0, .radius = real + 2 * count);
    cord->numbered += count;
    free(whole);
    free(real);
}

void cord_write(struct cord *cord, size_t most_bytes)
{
    const size_t size = MIN_OF(cord->output.size, most_bytes);
    const ssize_t sent = size ? send(cord->socket, cord->output.data, size, MSG_DONTWAIT) : 0;
    if (sent < 0 && errno != EAGAIN) {
        err(EXIT_FAILURE, "cannot write to the daemon");
    }
    buffer_consume(&cord->output, (size_t)MAX_OF(sent, 0));
}

/* Returns the error that it carries, if any. */
static const Fog__Error *take_message(struct cord *cord, const Fog__ServerMessage *message)
{
    switch (message->body_case) {
    case FOG__SERVER_MESSAGE__BODY_WELCOME:
        cord->is_welcome = true;
        cord->numbered = cord->acked = message->welcome->ack ? message->welcome->ack->number : 0;
        return NULL;
    case FOG__SERVER_MESSAGE__BODY_ACK:
        cord->served += message->ack->number - cord->acked;
        cord->acked = message->ack->number;
        return NULL;
    case FOG__SERVER_MESSAGE__BODY_ANSWER:
        cord->served++;
        cord->answer = cord->keeps_answers ? json_loads(message->answer->json, 0, NULL) : NULL;
        return message->answer->error;
    case FOG__SERVER_MESSAGE__BODY_SNAPSHOT:
        cord->served += message->snapshot->last != 0;
        return message->snapshot->error;
    case FOG__SERVER_MESSAGE__BODY_VIEW:
        cord->served += message->view->is_first != 0;
        return message->view->error;
    case FOG__SERVER_MESSAGE__BODY_REFUSAL:
        return message->refusal->error;
    case FOG__SERVER_MESSAGE__BODY_GOODBYE:
        errx(EXIT_FAILURE, "the daemon said goodbye: %s", message->goodbye->message);
    default:
        cord->served++;
        return NULL;
    }
}

/* These two return the bytes that they took, or 0 if more must come first. */
static size_t take_frame(struct cord *cord)
{
    struct bytes body;
    struct arena arena = {0};
    struct fog_error error;
    if (frame_peek(buffer_bytes(&cord->input), LIMIT_FRAME_BYTES, &body, &error) != FOG_OK) {
        errx(EXIT_FAILURE, "%s", error.message);
    }
    if (body.data == NULL) {
        return 0;
    }
    const Fog__Error *fault = take_message(
        cord, bench_need(message_decode(&arena, &fog__server_message__descriptor, body, &error)));
    if (fault != NULL && !cord->may_be_refused) {
        errx(EXIT_FAILURE, "the daemon refused: %s", fault->message);
    }
    arena_free(&arena);
    return FRAME_HEADER_BYTES + body.size;
}

static size_t take_response(struct cord *cord)
{
    *(char *)bench_need(buffer_reserve(&cord->input, 1)) = '\0';
    const char *text = (const char *)cord->input.data;
    const char *end = strstr(text, "\r\n\r\n");
    const char *length = end ? strcasestr(text, "content-length:") : NULL;
    if (length == NULL) {
        return 0;
    }
    const size_t size = (size_t)(end + 4 - text) + strtoul(strchr(length, ':') + 1, NULL, 10);
    if (size > cord->input.size) {
        return 0;
    }
    if (strncmp(text, "HTTP/1.1 200", 12) != 0) {
        errx(EXIT_FAILURE, "the daemon refused: %s", text);
    }
    if (cord->keeps_answers) {
        cord->answer = json_string(end + 4);
    }
    cord->served++;
    return size;
}

void cord_read(struct cord *cord)
{
    const ssize_t size = recv(cord->socket, bench_need(buffer_reserve(&cord->input, READ_BYTES)),
                              READ_BYTES, MSG_DONTWAIT);
    if (size == 0 || (size < 0 && errno != EAGAIN)) {
        errx(EXIT_FAILURE, "the daemon hung up");
    }
    buffer_advance(&cord->input, (size_t)MAX_OF(size, 0));
    for (size_t taken; (taken = cord->is_http ? take_response(cord) : take_frame(cord)) > 0;) {
        buffer_consume(&cord->input, taken);
    }
}

void cord_settle(struct cord *cord)
{
    while (cord->acked < cord->numbered) {
        exchange(cord);
    }
}

void cord_ask(struct cord *cord, const char *name, const char *arguments)
{
    if (!cord->is_http) {
        CORD_SEND(cord, Call, call, CALL, .id = 1, .name = (char *)name,
                  .arguments = (char *)arguments);
        return;
    }
    char request[2048];
    const int size = snprintf(request, sizeof request,
                              "GET %s?%s HTTP/1.1\r\nHost: 127.0.0.1\r\n"
                              "Authorization: Bearer %s\r\n\r\n",
                              name, arguments, cord->token);
    buffer_append(&cord->output, request, (size_t)size);
}

json_t *cord_call(struct cord *cord, const char *name, const char *arguments)
{
    json_decref(cord->answer);
    cord->answer = NULL;
    cord->keeps_answers = true;
    cord_ask(cord, name, arguments);
    while (cord->answer == NULL) {
        exchange(cord);
    }
    return cord->answer;
}
