/* A real daemon with the benchmark's scene, and the tools run against it. */
#ifndef FOG_BENCH_FOGD_H
#define FOG_BENCH_FOGD_H

#include <limits.h>

#include "bench/child.h"

struct fogd {
    const struct bench *bench;
    struct child child;
    char program[PATH_MAX];
    char data[PATH_MAX];
};

/* On a new data folder. `more_config` is INI text that follows the scene's keys. */
void fogd_start(struct fogd *fogd, const struct bench *bench, const char *more_config);

/* Runs fogload with these options, made by COMMAND. Any error that it meets ends the program. */
json_t *fogd_load(const struct fogd *fogd, const char *const *options);

json_t *fogd_status(const struct fogd *fogd);

/* A member that must be there. */
double report_number(const json_t *report, const char *name);

#endif
