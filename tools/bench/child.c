#include "bench/child.h"

#include <err.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LOG_BYTES = 16384,
    POLL_MICROSECONDS = 20000,
};

struct child child_start(const char *const *command)
{
    struct child child = {command[0], -1, memfd_create("output", MFD_CLOEXEC),
                          memfd_create("errors", MFD_CLOEXEC)};
    if (child.output < 0 || child.errors < 0 || (child.pid = fork()) < 0) {
        err(EXIT_FAILURE, "cannot start %s", child.name);
    }
    if (child.pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(child.output, STDOUT_FILENO);
        dup2(child.errors, STDERR_FILENO);
        execvp(command[0], (char *const *)command);
        warn("cannot run %s", child.name);
        _exit(EXIT_FAILURE);
    }
    return child;
}

/* The start of its output, then the start of its errors. */
static const char *read_log(struct child child, char log[static LOG_BYTES])
{
    memset(log, 0, LOG_BYTES);
    if (pread(child.output, log, LOG_BYTES / 2, 0) < 0 ||
        pread(child.errors, log + strlen(log), LOG_BYTES / 2 - 1, 0) < 0) {
        err(EXIT_FAILURE, "cannot read the log of %s", child.name);
    }
    return log;
}

static struct child_usage wait_for_success(struct child child)
{
    int status;
    struct rusage usage;
    if (wait4(child.pid, &status, 0, &usage) != child.pid || status != 0) {
        char log[LOG_BYTES];
        errx(EXIT_FAILURE, "%s failed:\n%s", child.name, read_log(child, log));
    }
    struct timeval cpu;
    timeradd(&usage.ru_utime, &usage.ru_stime, &cpu);
    return (struct child_usage){(double)cpu.tv_sec * 1000 + (double)cpu.tv_usec / 1000,
                                (double)usage.ru_maxrss / 1024};
}

struct child child_serve(const char *const *command, const char *ready)
{
    const struct child child = child_start(command);
    char log[LOG_BYTES];
    while (strstr(read_log(child, log), ready) == NULL) {
        if (waitpid(child.pid, NULL, WNOHANG) != 0) {
            errx(EXIT_FAILURE, "%s did not start:\n%s", child.name, read_log(child, log));
        }
        usleep(POLL_MICROSECONDS);
    }
    return child;
}

bool child_is_running(struct child child)
{
    siginfo_t ended = {0};
    return waitid(P_PID, (id_t)child.pid, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           ended.si_pid == 0;
}

struct child_usage child_finish(struct child child)
{
    const struct child_usage usage = wait_for_success(child);
    close(child.output);
    close(child.errors);
    return usage;
}

struct child_usage child_stop(struct child child)
{
    kill(child.pid, SIGTERM);
    return child_finish(child);
}

void child_kill(struct child child)
{
    kill(child.pid, SIGKILL);
    waitpid(child.pid, NULL, 0);
    close(child.output);
    close(child.errors);
}

struct child_usage child_run(const char *const *command)
{
    return child_finish(child_start(command));
}

json_t *child_run_json(const char *const *command)
{
    const struct child child = child_start(command);
    wait_for_success(child);
    lseek(child.output, 0, SEEK_SET);
    json_error_t error;
    json_t *value = json_loadfd(child.output, 0, &error);
    if (value == NULL) {
        errx(EXIT_FAILURE, "%s did not print JSON: %s", child.name, error.text);
    }
    close(child.output);
    close(child.errors);
    return value;
}
