/* The code that draws a stroke: a plain C reference, and vector versions with the same bytes. */
#ifndef FOG_GRID_KERNEL_H
#define FOG_GRID_KERNEL_H

#include <stddef.h>

#include "base/error.h"

struct kernel;

/* The kernel of that name or, given NULL or "", this CPU's fastest. Fails if it cannot run here. */
FOG_MUST_USE enum fog_status kernel_choose(const char *name, const struct kernel **kernel,
                                           struct fog_error *error);

/* Counts through the kernels that run here, from the fastest to the scalar one. Then NULL. */
const struct kernel *kernel_available(size_t index);

const char *kernel_name(const struct kernel *kernel);

#endif
