/* Calls that block: they turn the network's loop until they are answered. */
#ifndef FOG_FOGLOAD_CALLS_H
#define FOG_FOGLOAD_CALLS_H

#include <jansson.h>

#include "fogload/line.h"

/*
 * Makes the call with each of an array of arguments, many at a time, and takes that array over.
 * Gives the array of answers, which the caller releases, or NULL if any failed.
 */
json_t *calls_make_each(struct line *line, const char *name, json_t *arguments,
                        struct fog_error *error);

/* The same for one call. `arguments` may be NULL. */
json_t *calls_make(struct line *line, const char *name, json_t *arguments, struct fog_error *error);

#endif
