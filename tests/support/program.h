/* Runs the project's programs, from the sanitized build, as a user would. */
#ifndef FOG_SUPPORT_PROGRAM_H
#define FOG_SUPPORT_PROGRAM_H

#include <jansson.h>
#include <sys/types.h>

/* A NULL-terminated argument list. The first is a program's name in the build, or a path. */
#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct program {
    pid_t pid;
    const char *out_path;
    const char *err_path;
};

/* The texts last until the test ends. */
struct outcome {
    int exit_code; /* 128 plus the signal, if one ended it. */
    const char *out;
    const char *err;
};

/* It dies with the test. `input_path` is its standard input, and may be NULL. */
struct program program_start(const char *const *arguments, const char *input_path);

/* Waits for it. A sanitizer's report fails the test. */
struct outcome program_finish(struct program program);

struct outcome program_run(const char *const *arguments);

/* Runs a program that must succeed, and parses its output. The value lasts until the test ends. */
json_t *program_run_json(const char *const *arguments);

/* A member that must be there, of that type. */
int64_t member_integer(const json_t *object, const char *name);
double member_number(const json_t *object, const char *name);
const char *member_text(const json_t *object, const char *name);

#endif
