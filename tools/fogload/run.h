/* One run: reports the crowd's samples as they fall due, and times their acknowledgements. */
#ifndef FOG_FOGLOAD_RUN_H
#define FOG_FOGLOAD_RUN_H

#include "fogload/crowd.h"
#include "fogload/tally.h"
#include "fogload/target.h"

/*
 * Fills in a zeroed tally, which is also where trouble during the run goes. Takes over SIGINT and
 * SIGTERM: the first stops the sending, and the second the wait for acknowledgements.
 */
FOG_MUST_USE enum fog_status run_load(const struct settings *settings, const struct target *target,
                                      struct crowd *crowd, struct tally *tally,
                                      struct fog_error *error);

#endif
