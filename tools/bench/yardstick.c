/* The least that any durable answer takes here: a loopback round trip with an fsync inside. */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/bench.h"
#include "fogload/latency.h"

enum {
    ROUND_TRIPS = 1000,
    PAGE_BYTES = 4096,
};

struct keeper {
    int socket;
    int file;
};

static void must(bool has_worked, const char *step)
{
    if (!has_worked) {
        err(EXIT_FAILURE, "the yardstick cannot %s", step);
    }
}

static void *keep_and_answer(void *argument)
{
    const struct keeper *keeper = argument;
    char page[PAGE_BYTES] = {0};
    while (read(keeper->socket, page, 1) == 1) {
        must(write(keeper->file, page, sizeof page) == sizeof page && fsync(keeper->file) == 0,
             "write its file");
        must(write(keeper->socket, page, 1) == 1, "answer");
    }
    return NULL;
}

static void connect_pair(int *near, int *far)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    *near = socket(AF_INET, SOCK_STREAM, 0);
    must(listener >= 0 && *near >= 0 && bind(listener, (struct sockaddr *)&address, size) == 0 &&
             listen(listener, 1) == 0 &&
             getsockname(listener, (struct sockaddr *)&address, &size) == 0 &&
             connect(*near, (struct sockaddr *)&address, size) == 0 &&
             (*far = accept(listener, NULL, NULL)) >= 0,
         "connect to itself");
    close(listener);
}

double yardstick_p99_ms(const struct bench *bench)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/yardstick", bench->scratch);
    struct keeper keeper = {.file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600)};
    must(keeper.file >= 0, "make its file");
    int asker;
    connect_pair(&asker, &keeper.socket);
    pthread_t thread;
    must(pthread_create(&thread, NULL, keep_and_answer, &keeper) == 0, "start its thread");

    struct latency waits = {0};
    for (int i = 0; i < ROUND_TRIPS; i++) {
        char byte = 0;
        const double start = bench_seconds(CLOCK_MONOTONIC);
        must(write(asker, &byte, 1) == 1 && read(asker, &byte, 1) == 1, "ask");
        latency_add_seconds(&waits, bench_seconds(CLOCK_MONOTONIC) - start);
    }
    close(asker);
    pthread_join(thread, NULL);
    close(keeper.socket);
    close(keeper.file);
    return latency_percentile_ms(&waits, 99);
}
