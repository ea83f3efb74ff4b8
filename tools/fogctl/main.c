/* fogctl: the operator's command line. docs/fogctl.md is its manual. */
#include <locale.h>
#include <signal.h>
#include <sodium.h>
#include <stdlib.h>

#include "base/version.h"
#include "fogctl/help.h"
#include "formats/file.h"

enum {
    EXIT_USAGE = 2
};

static int refuse_usage(const struct command *command, const struct fog_error *error)
{
    fprintf(stderr, "fogctl: %s\n", error->message);
    if (command == NULL || command->run == command_help) {
        fputs("\"fogctl help\" lists the commands and options.\n", stderr);
    } else {
        help_print_usage(stderr, command);
    }
    return EXIT_USAGE;
}

static int run(const struct invocation *invocation)
{
    struct fog_error error;
    enum fog_status status = FOG_OK;
    if (invocation_has(invocation, OPTION_HELP)) {
        help_print(stdout, invocation->command);
    } else if (invocation_has(invocation, OPTION_VERSION)) {
        puts("fogctl " FOG_VERSION);
    } else if (invocation->command == NULL) {
        help_print(stderr, NULL);
        return EXIT_USAGE;
    } else {
        status = invocation->command->run(invocation, &error);
    }
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == FOG_OK) {
        status = file_fail(&error, "write", "standard output");
    }
    if (status != FOG_OK) {
        fprintf(stderr, "fogctl: %s\n", error.message);
    }
    return status == FOG_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    /* Names are UTF-8 whatever the user's locale is, and tables need their widths. */
    setlocale(LC_CTYPE, "C.UTF-8");
    /* A file size limit should be an error that cleans up after itself. */
    signal(SIGXFSZ, SIG_IGN);
    if (sodium_init() < 0) {
        fputs("fogctl: cannot start libsodium\n", stderr);
        return EXIT_FAILURE;
    }
    struct invocation invocation;
    struct fog_error error;
    const int exit_code = invocation_parse(&invocation, argc, argv, &error) == FOG_OK
                              ? run(&invocation)
                              : refuse_usage(invocation.command, &error);
    free(invocation.repeats.items);
    return exit_code;
}
