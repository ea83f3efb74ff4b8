#include "support/program.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/test.h"

static ARRAY(json_t *) values;

static void redirect(int descriptor, const char *path, int flags)
{
    if (dup2(open(path, flags | O_CLOEXEC, 0600), descriptor) < 0) {
        _exit(126);
    }
}

struct program program_start(const char *const *arguments, const char *input_path)
{
    static int started;
    started++;
    const char *build = getenv("FOG_BUILD") ? getenv("FOG_BUILD") : "build/sanitized";
    const char *path =
        strchr(arguments[0], '/') ? arguments[0] : test_format("%s/%s", build, arguments[0]);
    struct program program = {.out_path = test_write(test_format("out.%d", started), ""),
                              .err_path = test_write(test_format("err.%d", started), "")};
    program.pid = fork();
    ck_assert_int_ge(program.pid, 0);
    if (program.pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGPIPE, SIG_DFL);
        redirect(STDIN_FILENO, input_path ? input_path : "/dev/null", O_RDONLY);
        redirect(STDOUT_FILENO, program.out_path, O_WRONLY);
        redirect(STDERR_FILENO, program.err_path, O_WRONLY);
        execv(path, (char *const *)arguments);
        _exit(127);
    }
    return program;
}

struct outcome program_finish(struct program program)
{
    int status;
    ck_assert_int_eq(waitpid(program.pid, &status, 0), program.pid);
    const struct outcome outcome = {
        .exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .out = test_read(program.out_path),
        .err = test_read(program.err_path),
    };
    const char *report = strstr(outcome.err, "Sanitizer");
    report = report ? report : strstr(outcome.err, "runtime error:");
    ck_assert_msg(report == NULL, "%.3000s", report);
    return outcome;
}

struct outcome program_run(const char *const *arguments)
{
    return program_finish(program_start(arguments, NULL));
}

json_t *program_run_json(const char *const *arguments)
{
    const struct outcome outcome = program_run(arguments);
    ck_assert_msg(outcome.exit_code == 0, "%s exited with %d: %.1500s", arguments[0],
                  outcome.exit_code, outcome.err);
    json_t *value = json_loads(outcome.out, JSON_DECODE_ANY, NULL);
    ck_assert_msg(value != NULL, "not one JSON value: %.1500s", outcome.out);
    ck_assert(ARRAY_PUSH(&values, value));
    return value;
}

int64_t member_integer(const json_t *object, const char *name)
{
    ck_assert_msg(json_is_integer(json_object_get(object, name)), "%s is not an integer", name);
    return json_integer_value(json_object_get(object, name));
}

double member_number(const json_t *object, const char *name)
{
    ck_assert_msg(json_is_number(json_object_get(object, name)), "%s is not a number", name);
    return json_number_value(json_object_get(object, name));
}

const char *member_text(const json_t *object, const char *name)
{
    ck_assert_msg(json_is_string(json_object_get(object, name)), "%s is not a string", name);
    return json_string_value(json_object_get(object, name));
}
