/* Turning a Command message into an order, if it is sound and the peer may give it. */
#ifndef FOG_PROTOCOL_COMMANDS_H
#define FOG_PROTOCOL_COMMANDS_H

#include <fog.pb-c.h>

#include "engine/orders.h"
#include "wire/token.h"

FOG_MUST_USE enum fog_status commands_read(const Fog__Command *command, const struct claims *claims,
                                           const struct scenes *scenes, struct order *order,
                                           struct fog_error *error);

#endif
