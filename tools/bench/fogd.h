/* A real daemon with the benchmark's scene, and the tools run against it. */
#ifndef FOG_BENCH_FOGD_H
#define FOG_BENCH_FOGD_H

#include <limits.h>

#include "bench/child.h"

struct fogd {
    const struct bench *bench;
    struct child child;
    char program[PATH_MAX];
    char config[PATH_MAX];
    char data[PATH_MAX];
};

/* For `more_config`, once the certificate has been made. */
#define FOGD_TLS_CONFIG                                                                            \
    "[server]\nhttps = 127.0.0.1:0\ntls_certificate = certificate.pem\ntls_key = key.pem\n"
void fogd_make_certificate(const struct bench *bench, char certificate[static PATH_MAX]);

/* On a new data folder. `more_config` is INI text that follows the scene's keys. */
void fogd_start(struct fogd *fogd, const struct bench *bench, const char *more_config);

/* On the same folder, once the last has ended. Returns when it is ready. */
void fogd_restart(struct fogd *fogd);

/* Stops and starts it, so that its journal is empty and nobody is in memory. */
void fogd_start_afresh(struct fogd *fogd);

void fogd_reload(const struct fogd *fogd, const char *more_config);

/* Kills it and removes its folder, so that the disk is not still busy in the next measure. */
void fogd_discard(const struct fogd *fogd);

/* Runs fogload with these options, made by COMMAND. Any error that it meets ends the program. */
json_t *fogd_load(const struct fogd *fogd, const char *const *options);

json_t *fogd_status(const struct fogd *fogd);

/* One number of its status. */
double fogd_count(const struct fogd *fogd, const char *name);

/* What the kernel has counted for the process so far. */
struct usage {
    double cpu_seconds;
    double resident_kib;
    double written_bytes; /* To files. */
};
struct usage fogd_usage(const struct fogd *fogd);

/* The caller frees it. */
char *fogd_admin_token(const struct fogd *fogd);

/* A member that must be there. */
double report_number(const json_t *report, const char *name);

#endif
