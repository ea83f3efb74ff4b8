/* Unlinked temporary files, for what is too large to hold in memory. */
#ifndef FOG_FORMATS_SCRATCH_H
#define FOG_FORMATS_SCRATCH_H

#include <stdio.h>

#include "base/error.h"

/* An empty file in TMPDIR or /tmp, to write and read back. It vanishes when closed. */
FOG_MUST_USE enum fog_status scratch_create(FILE **file, struct fog_error *error);

/* Sets the error from errno, for a failed read or write of such a file. Never yields FOG_OK. */
enum fog_status scratch_fail(struct fog_error *error);

/* Opens a file, or "-", so that it can be rewound: a pipe is copied to a scratch file first. */
FOG_MUST_USE enum fog_status scratch_open_input(const char *path, FILE **file,
                                                struct fog_error *error);

#endif
