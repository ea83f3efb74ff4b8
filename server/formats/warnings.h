/* What a file loads with, but its author would want to know. */
#ifndef FOG_FORMATS_WARNINGS_H
#define FOG_FORMATS_WARNINGS_H

#include <stdarg.h>
#include <stddef.h>

#include "base/error.h"

/* Empty when zeroed. The owner frees the items. */
struct warnings {
    struct fog_error *items;
    size_t count;
    size_t capacity;
    size_t total; /* Including those not kept. */
};

/*
 * Past the limit, the last says how many more there were. Gives the one that it wrote, to put a
 * prefix on; or NULL if out of memory, since a warning is not worth failing for.
 */
__attribute__((format(printf, 3, 0))) struct fog_error *
warnings_add(struct warnings *warnings, size_t limit, const char *format, va_list arguments);

#endif
