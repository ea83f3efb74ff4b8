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

static void exchange(struct line *line)
{
    struct pollfd wait = {line->socket, line->output.size ? POLLIN | POLLOUT : POLLIN, 0};
    if (poll(&wait, 1, PATIENCE_MS) == 0) {
        errx(EXIT_FAILURE, "the daemon has been silent for a minute");
    }
    line_write(line, SIZE_MAX);
    line_read(line);
}

void line_open(struct line *line, const char *address)
{
    const struct sockaddr_in to = {.sin_family = AF_INET,
                                   .sin_port =
                                       htons((uint16_t)strtol(strrchr(address, ':') + 1, NULL, 10)),
                                   .sin_addr = {htonl(INADDR_LOOPBACK)}};
    line->socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (line->socket < 0 || connect(line->socket, (const struct sockaddr *)&to, sizeof to) != 0) {
        err(EXIT_FAILURE, "cannot connect to %s", address);
    }
    setsockopt(line->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (!line->is_http) {
        char stream[32];
        snprintf(stream, sizeof stream, "line %d", line->index);
        LINE_SEND(line, Hello, hello, HELLO, .version = 1, .token = (char *)line->token,
                  .stream = stream);
        while (!line->is_welcome) {
            exchange(line);
        }
    }
}

void line_close(struct line *line)
{
    close(line->socket);
    buffer_free(&line->input);
    buffer_free(&line->output);
    json_decref(line->answer);
}

void line_send(struct line *line, Fog__ClientMessage message)
{
    message.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&fog__client_message__descriptor);
    frame_write(&line->output, &message.base);
}

void line_command(struct line *line, Fog__Command command)
{
    command.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&fog__command__descriptor);
    command.number = ++line->numbered;
    line_send(line, (Fog__ClientMessage){.body_case = FOG__CLIENT_MESSAGE__BODY_COMMAND,
                                         .command = &command});
}

/* Each sample's time is its number, so those of one character are soon enough to be joined. */
void line_report(struct line *line, const char *scene, float radius, const struct spot *spots,
                 size_t count)
{
    int64_t *whole = bench_need(calloc(2 * count, sizeof *whole));
    float *real = bench_need(calloc(3 * count, sizeof *real));
    for (size_t i = 0; i < count; i++) {
        whole[i] = spots[i].character;
        whole[count + i] = (int64_t)(line->numbered + i + 1) * (radius > 255 ? 1000 : 1);
        real[i] = spots[i].x;
        real[count + i] = spots[i].z;
        real[2 * count + i] = radius;
    }
    LINE_SEND(line, Samples, samples, SAMPLES, .first_number = line->numbered + 1,
              .scene = (char *)scene, .n_character = count, .character = whole, .n_time_ms = count,
              .time_ms = whole + count, .n_x = count, .x = real, .n_z = count, .z = real + count,
              .n_radius = radius > 0 ? count : 0, .radius = real + 2 * count);
    line->numbered += count;
    free(whole);
    free(real);
}

void line_write(struct line *line, size_t most_bytes)
{
    const size_t size = MIN_OF(line->output.size, most_bytes);
    const ssize_t sent = size ? send(line->socket, line->output.data, size, MSG_DONTWAIT) : 0;
    if (sent < 0 && errno != EAGAIN) {
        err(EXIT_FAILURE, "cannot write to the daemon");
    }
    buffer_consume(&line->output, (size_t)MAX_OF(sent, 0));
}

/* Returns the error that it carries, if any. */
static const Fog__Error *take_message(struct line *line, const Fog__ServerMessage *message)
{
    switch (message->body_case) {
    case FOG__SERVER_MESSAGE__BODY_WELCOME:
        line->is_welcome = true;
        line->numbered = line->acked = message->welcome->ack ? message->welcome->ack->number : 0;
        return NULL;
    case FOG__SERVER_MESSAGE__BODY_ACK:
        line->served += message->ack->number - line->acked;
        line->acked = message->ack->number;
        return NULL;
    case FOG__SERVER_MESSAGE__BODY_ANSWER:
        line->served++;
        line->answer = line->keeps_answers ? json_loads(message->answer->json, 0, NULL) : NULL;
        return message->answer->error;
    case FOG__SERVER_MESSAGE__BODY_SNAPSHOT:
        line->served += message->snapshot->last != 0;
        return message->snapshot->error;
    case FOG__SERVER_MESSAGE__BODY_VIEW:
        line->served += message->view->is_first != 0;
        return message->view->error;
    case FOG__SERVER_MESSAGE__BODY_REFUSAL:
        return message->refusal->error;
    case FOG__SERVER_MESSAGE__BODY_GOODBYE:
        errx(EXIT_FAILURE, "the daemon said goodbye: %s", message->goodbye->message);
    default:
        line->served++;
        return NULL;
    }
}

/* These two return the bytes that they took, or 0 if more must come first. */
static size_t take_frame(struct line *line)
{
    struct bytes body;
    struct arena arena = {0};
    struct fog_error error;
    if (frame_peek(buffer_bytes(&line->input), LIMIT_FRAME_BYTES, &body, &error) != FOG_OK) {
        errx(EXIT_FAILURE, "%s", error.message);
    }
    if (body.data == NULL) {
        return 0;
    }
    const Fog__Error *fault = take_message(
        line, bench_need(message_decode(&arena, &fog__server_message__descriptor, body, &error)));
    if (fault != NULL && !line->may_be_refused) {
        errx(EXIT_FAILURE, "the daemon refused: %s", fault->message);
    }
    arena_free(&arena);
    return FRAME_HEADER_BYTES + body.size;
}

static size_t take_response(struct line *line)
{
    *(char *)bench_need(buffer_reserve(&line->input, 1)) = '\0';
    const char *text = (const char *)line->input.data;
    const char *end = strstr(text, "\r\n\r\n");
    const char *length = end ? strcasestr(text, "content-length:") : NULL;
    if (length == NULL) {
        return 0;
    }
    const size_t size = (size_t)(end + 4 - text) + strtoul(strchr(length, ':') + 1, NULL, 10);
    if (size > line->input.size) {
        return 0;
    }
    if (strncmp(text, "HTTP/1.1 200", 12) != 0) {
        errx(EXIT_FAILURE, "the daemon refused: %s", text);
    }
    if (line->keeps_answers) {
        line->answer = json_string(end + 4);
    }
    line->served++;
    return size;
}

void line_read(struct line *line)
{
    const ssize_t size = recv(line->socket, bench_need(buffer_reserve(&line->input, READ_BYTES)),
                              READ_BYTES, MSG_DONTWAIT);
    if (size == 0 || (size < 0 && errno != EAGAIN)) {
        errx(EXIT_FAILURE, "the daemon hung up");
    }
    buffer_advance(&line->input, (size_t)MAX_OF(size, 0));
    for (size_t taken; (taken = line->is_http ? take_response(line) : take_frame(line)) > 0;) {
        buffer_consume(&line->input, taken);
    }
}

void line_settle(struct line *line)
{
    while (line->acked < line->numbered) {
        exchange(line);
    }
}

void line_ask(struct line *line, const char *name, const char *arguments)
{
    if (!line->is_http) {
        LINE_SEND(line, Call, call, CALL, .id = 1, .name = (char *)name,
                  .arguments = (char *)arguments);
        return;
    }
    char request[2048];
    const int size = snprintf(request, sizeof request,
                              "GET %s?%s HTTP/1.1\r\nHost: 127.0.0.1\r\n"
                              "Authorization: Bearer %s\r\n\r\n",
                              name, arguments, line->token);
    buffer_append(&line->output, request, (size_t)size);
}

json_t *line_call(struct line *line, const char *name, const char *arguments)
{
    json_decref(line->answer);
    line->answer = NULL;
    line->keeps_answers = true;
    line_ask(line, name, arguments);
    while (line->answer == NULL) {
        exchange(line);
    }
    return line->answer;
}
