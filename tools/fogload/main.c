/* fogload: puts a daemon under a game's load, and says what it sustained. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/version.h"
#include "fogload/run.h"

enum {
    EXIT_USAGE = 2
};

static enum fog_status measure(const struct settings *settings, struct fog_error *error)
{
    struct target target;
    struct crowd crowd = {0};
    struct tally tally = {0};
    enum fog_status status = target_open(&target, settings, error);
    if (status == FOG_OK) {
        status = crowd_init(&crowd, settings, &target.scene, error);
    }
    if (status == FOG_OK) {
        status = run_load(settings, &target, &crowd, &tally, error);
    }
    if (status == FOG_OK) {
        tally_print(&tally, settings);
        *error = tally.first_error;
        status = error->status;
    }
    if (status == FOG_OK && tally_errors(&tally) > 0) {
        status = error_fail(error, FOG_INVALID, "the daemon refused some samples");
    }
    crowd_free(&crowd);
    target_close(&target);
    return status;
}

int main(int argc, char **argv)
{
    struct settings settings;
    struct fog_error error;
    if (settings_parse(&settings, argc, argv, &error) != FOG_OK) {
        fprintf(stderr, "fogload: %s\nSee fogload --help.\n", error.message);
        return EXIT_USAGE;
    }
    enum fog_status status = FOG_OK;
    if (settings.wants_help) {
        fputs(settings_help, stdout);
    } else if (settings.wants_version) {
        puts("fogload " FOG_VERSION);
    } else {
        status = measure(&settings, &error);
    }
    if (fflush(stdout) != 0 && status == FOG_OK) {
        status = error_fail(&error, FOG_IO, "cannot write the output: %s", strerror(errno));
    }
    if (status != FOG_OK) {
        fprintf(stderr, "fogload: %s\n", error.message);
    }
    return status == FOG_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
