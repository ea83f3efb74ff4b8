/* How a run's tally is shown. */
#ifndef FOG_FOGLOAD_SUMMARY_H
#define FOG_FOGLOAD_SUMMARY_H

#include "fogload/tally.h"

/* One line on standard error, which each call overwrites. */
void summary_show_progress(const struct tally *tally, const struct settings *settings,
                           double elapsed_seconds, bool is_connected);
void summary_clear_progress(void);

void summary_print(const struct tally *tally, const struct settings *settings);

#endif
