/* One run, from the first connection to the last: joining, warming up, measuring and draining. */
#ifndef FOG_FOGLOAD_RUN_H
#define FOG_FOGLOAD_RUN_H

#include "fogload/tally.h"

/*
 * Fills in a zeroed tally, which is also where trouble during the run goes. Takes over SIGINT and
 * SIGTERM: the first stops the sending, and the second the wait for acknowledgements.
 */
FOG_MUST_USE enum fog_status run_load(const struct settings *settings, struct tally *tally,
                                      struct fog_error *error);

#endif
