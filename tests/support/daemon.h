/* A real fogd on free loopback ports, with its data in the test's folder. */
#ifndef FOG_SUPPORT_DAEMON_H
#define FOG_SUPPORT_DAEMON_H

#include "support/program.h"

struct test_daemon {
    struct program program;
    const char *data;
    const char *config_path; /* NULL for the defaults. */
    const char *listen;      /* HOST:PORT, kept across restarts. */
    const char *admin_socket;
};

/* Starts one on a new data folder and waits until it is ready. `config` is INI text, or NULL. */
struct test_daemon daemon_start(const char *config);

/* Starts a stopped or killed daemon again. */
void daemon_restart(struct test_daemon *daemon);

/* SIGTERM, which must end it cleanly. Returns its log. */
const char *daemon_stop(struct test_daemon *daemon);

void daemon_kill(struct test_daemon *daemon);

/* Runs SQL behind its back. */
void daemon_alter_database(const struct test_daemon *daemon, const char *sql);

/* Runs fogctl on the daemon. FOGCTL_JSON must succeed. */
#define FOGCTL(daemon, ...) program_run(ARGUMENTS("fogctl", "--data", (daemon)->data, __VA_ARGS__))
#define FOGCTL_JSON(daemon, ...)                                                                   \
    program_run_json(ARGUMENTS("fogctl", "--data", (daemon)->data, "--json", __VA_ARGS__))

#endif
