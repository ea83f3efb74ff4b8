/*
 * A file that appears whole or not at all. A pipe, a device and "-" are written directly.
 *
 * While a draft exists, signals that would end the program wait, so that the draft can be removed.
 */
#ifndef FOGCTL_OUTPUT_H
#define FOGCTL_OUTPUT_H

#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"

struct output {
    FILE *file;
    const char *name;
    char target[PATH_MAX];
    char draft[PATH_MAX + 8]; /* Empty if there is none. */
    sigset_t earlier_mask;
};

/* On failure there is nothing to close. */
FOG_MUST_USE enum fog_status output_open(struct output *output, const char *path,
                                         struct fog_error *error);

/* A long job should ask now and then, and give up if this fails. */
FOG_MUST_USE enum fog_status output_check(const struct output *output, struct fog_error *error);

/* Publishes the file if `status`, the outcome so far, is FOG_OK. Returns the final outcome. */
FOG_MUST_USE enum fog_status output_close(struct output *output, enum fog_status status,
                                          struct fog_error *error);

#endif
