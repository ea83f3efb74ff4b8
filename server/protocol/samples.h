/* Turning a Samples message into a batch, if it is sound and the peer may send it. */
#ifndef FOG_PROTOCOL_SAMPLES_H
#define FOG_PROTOCOL_SAMPLES_H

#include <fog.pb-c.h>

#include "base/error.h"

struct session;

/* Sets the reporter's batch, which borrows from the message, and a player's pass. */
FOG_MUST_USE enum fog_status
samples_open_batch(struct session *session, const Fog__Samples *samples, struct fog_error *error);

#endif
