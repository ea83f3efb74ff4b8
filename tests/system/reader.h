/* A client of the HTTP API that shows what happens to its one connection. */
#ifndef FOG_SYSTEM_READER_H
#define FOG_SYSTEM_READER_H

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "support/http.h"
#include "support/test.h"

/* The texts last until the test ends. */
struct reply {
    int code; /* 0 if the daemon hung up instead. */
    const char *head;
    const char *body;
};

/* `token` may be NULL. */
static inline const char *request_for(const char *token, const char *call)
{
    return test_format("GET /api/v1/%s HTTP/1.1\r\nHost: x\r\n%s\r\n", call,
                       token ? test_format("Authorization: Bearer %s\r\n", token) : "");
}

static inline struct reply read_reply(int line)
{
    char head[2048] = "";
    for (size_t size = 0; strstr(head, "\r\n\r\n") == NULL; size++) {
        ck_assert_uint_lt(size, sizeof head - 1);
        if (recv(line, &head[size], 1, 0) != 1) {
            return (struct reply){0, "", ""};
        }
    }
    const char *length = strstr(head, "content-length: ");
    const long size = length ? strtol(strchr(length, ' '), NULL, 10) : 0;
    char *body = test_format("%*s", (int)size, "");
    ck_assert(size == 0 || recv(line, body, (size_t)size, MSG_WAITALL) == size);
    return (struct reply){(int)strtol(strchr(head, ' '), NULL, 10), test_format("%s", head), body};
}

static inline struct reply ask_on(int line, const char *token, const char *call)
{
    http_send(line, request_for(token, call));
    return read_reply(line);
}

static inline struct reply ask(const char *address, const char *token, const char *call)
{
    const int line = http_dial(address, "");
    const struct reply reply = ask_on(line, token, call);
    close(line);
    return reply;
}

#define ASSERT_REPLY(call, expected_code, part)                                                    \
    do {                                                                                           \
        const struct reply got = call;                                                             \
        ck_assert_msg(got.code == (expected_code), "%d: %.500s", got.code, got.body);              \
        ASSERT_CONTAINS(got.body, part);                                                           \
    } while (0)

#endif
