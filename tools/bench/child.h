/* Programs that the benchmark runs. Each dies with it, and a failure ends it with their log. */
#ifndef FOG_BENCH_CHILD_H
#define FOG_BENCH_CHILD_H

#include <jansson.h>
#include <sys/types.h>

#include "bench/bench.h"

/* A NULL-terminated argument list. The first is a path, or a name to look for in PATH. */
#define COMMAND(...) ((const char *const[]){__VA_ARGS__, NULL})

struct child {
    const char *name;
    pid_t pid;
    int output; /* Files in memory, so that a child never waits for its reader. */
    int errors;
};

struct child_usage {
    double cpu_ms;
    double peak_mib;
};

/* Starts a program, and later waits for it to succeed. */
struct child child_start(const char *const *command);
bool child_is_running(struct child child);
struct child_usage child_finish(struct child child);

/* Starts a server, and waits until it has written `ready` to either stream. */
struct child child_serve(const char *const *command, const char *ready);

/* SIGTERM, which must end it cleanly. */
struct child_usage child_stop(struct child child);

/* SIGKILL, and waits until it has gone. */
void child_kill(struct child child);

/* Runs a program that must succeed. */
struct child_usage child_run(const char *const *command);

/* The same, and parses its output. The caller releases the value. */
json_t *child_run_json(const char *const *command);

#endif
