/* Putting a config into effect. */
#ifndef FOG_DAEMON_SETTINGS_H
#define FOG_DAEMON_SETTINGS_H

#include "formats/config.h"
#include "protocol/hub.h"

/* The config's scenes must be stored already. It fails only for want of memory. */
FOG_MUST_USE enum fog_status settings_apply(const struct config *config, struct engine *engine,
                                            struct trust *trust, struct fog_error *error);

#endif
