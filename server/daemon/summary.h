/* What fogd --check prints: what each scene holds and pays, and then the warnings. */
#ifndef FOG_DAEMON_SUMMARY_H
#define FOG_DAEMON_SUMMARY_H

#include "formats/config.h"

void summary_print(const struct config *config);

#endif
