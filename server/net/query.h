/* A URL's query as a call's arguments. */
#ifndef FOG_NET_QUERY_H
#define FOG_NET_QUERY_H

#include "base/buffer.h"
#include "base/error.h"

/*
 * Takes decoded parts of the form NAME=VALUE, each ending in a NUL, and gives JSON for the caller
 * to free. Every value stays text, since only its handler knows whether 123 is a name or a number.
 */
FOG_MUST_USE enum fog_status query_to_arguments(struct bytes query, char **arguments,
                                                struct fog_error *error);

#endif
