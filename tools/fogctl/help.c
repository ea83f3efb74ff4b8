#include "fogctl/help.h"

enum {
    LABEL_WIDTH = 20
};

/* Prints "--scene SCENE", and returns its width. */
static int print_label(FILE *out, const struct option_spec *spec, bool is_brief)
{
    int width = 0;
    if (spec->letter != '\0') {
        width += fprintf(out, is_brief ? "-%c" : "-%c, ", spec->letter);
    }
    if (spec->letter == '\0' || !is_brief) {
        width += fprintf(out, "--%s", spec->name);
    }
    return width + (spec->placeholder ? fprintf(out, " %s", spec->placeholder) : 0);
}

static void print_option(FILE *out, enum option_id id, bool is_repeatable)
{
    const struct option_spec *spec = &option_specs[id];
    fputs("  ", out);
    const int width = print_label(out, spec, false);
    fprintf(out, "%*s%s", MAX_OF(LABEL_WIDTH - width, 1), "", spec->help);
    if (spec->choices != NULL) {
        char list[128];
        option_list_choices(spec, list, sizeof list);
        fprintf(out, ": %s", list);
    }
    fputs(is_repeatable ? "; may be repeated\n" : "\n", out);
}

void help_print_usage(FILE *out, const struct command *command)
{
    fprintf(out, "Usage: fogctl %s", command->name);
    if (command->operand != OPERAND_NONE) {
        fprintf(out, command->may_omit_operand ? " [%s]" : " %s",
                operand_specs[command->operand].placeholder);
    }
    if (command->setting != OPERAND_NONE) {
        fprintf(out, " %s", operand_specs[command->setting].placeholder);
    }
    for (const enum option_id *id = command->required; *id != OPTION_NONE; id++) {
        fputc(' ', out);
        print_label(out, &option_specs[*id], true);
    }
    fputs(command->optional[0] != OPTION_NONE ? " [OPTION...]\n" : "\n", out);
}

static void print_command(FILE *out, const struct command *command)
{
    help_print_usage(out, command);
    fprintf(out, "\n%s.\n", command->summary);
    if (command->details != NULL) {
        fprintf(out, "\n%s\n", command->details);
    }
    if (command->required[0] != OPTION_NONE || command->optional[0] != OPTION_NONE) {
        fputs("\nOptions:\n", out);
    }
    for (const enum option_id *id = command->required; *id != OPTION_NONE; id++) {
        print_option(out, *id, *id == command->repeatable);
    }
    for (const enum option_id *id = command->optional; *id != OPTION_NONE; id++) {
        print_option(out, *id, *id == command->repeatable);
    }
}

void help_print(FILE *out, const struct command *command)
{
    if (command != NULL) {
        print_command(out, command);
    } else {
        fputs("Usage: fogctl [OPTION...] COMMAND ...\n\nQuery and run a fogd.\n", out);
        for (const struct command_group *group = command_groups; group->heading != NULL; group++) {
            fprintf(out, "\n%s:\n", group->heading);
            for (command = group->commands; command->name != NULL; command++) {
                fprintf(out, "  %-*s%s\n", LABEL_WIDTH, command->name, command->summary);
            }
        }
    }
    fputs("\nOptions for every command:\n", out);
    for (enum option_id id = 1; id < OPTION_FIRST_PARTICULAR; id++) {
        print_option(out, id, false);
    }
}

enum fog_status command_help(const struct invocation *invocation, struct fog_error *error)
{
    const struct command *command = NULL;
    const enum fog_status status =
        invocation->operand ? command_find(invocation->operand, &command, error) : FOG_OK;
    if (status == FOG_OK) {
        help_print(stdout, command);
    }
    return status;
}
