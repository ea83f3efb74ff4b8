/* Help, drawn from the tables of commands and options. */
#ifndef FOGCTL_HELP_H
#define FOGCTL_HELP_H

#include <stdio.h>

#include "fogctl/command.h"

/* With a NULL command, the overview. */
void help_print(FILE *out, const struct command *command);

void help_print_usage(FILE *out, const struct command *command);

#endif
