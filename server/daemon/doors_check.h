/* What a config must satisfy before a door is opened on it. */
#ifndef FOG_DAEMON_DOORS_CHECK_H
#define FOG_DAEMON_DOORS_CHECK_H

#include "formats/config.h"
#include "net/gate.h"

/* The door's key in the config, and its value there. */
const char *doors_key(enum door door);
const char *doors_setting(const struct config *config, enum door door);

/* Whether the door may listen at this address: with a certificate, or else out of the public's
 * reach. */
FOG_MUST_USE enum fog_status doors_check_address(const struct config *config, enum door door,
                                                 const struct sockaddr_storage *address,
                                                 struct fog_error *error);

/* Unless `https` is "off", that there is a certificate and that it is valid now. On any thread. */
FOG_MUST_USE enum fog_status doors_check_certificate(const struct config *config, const char *https,
                                                     struct fog_error *error);

/* All of that, for the config's own addresses. It binds nothing. */
FOG_MUST_USE enum fog_status doors_check_config(const struct config *config,
                                                struct fog_error *error);

#endif
