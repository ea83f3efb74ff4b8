/* Puts one character's maps back, from a signed snapshot or a backup, through a running daemon. */
#ifndef FOGCTL_RESTORE_ONE_H
#define FOGCTL_RESTORE_ONE_H

#include "fogctl/command.h"

/* Whether the restore names a character, or its file holds a snapshot. */
bool restore_one_is_meant(const struct invocation *invocation);

command_function restore_one;

#endif
