/* Asking before data is destroyed. --yes answers in advance. */
#ifndef FOGCTL_CONSENT_H
#define FOGCTL_CONSENT_H

#include "fogctl/command.h"

/* Fails if consent could not be had, so call it before any work. `loss` says what is at stake. */
FOG_MUST_USE enum fog_status consent_check(const struct invocation *invocation, const char *loss,
                                           struct fog_error *error);

bool consent_is_given(const struct invocation *invocation, const char *question);

#endif
