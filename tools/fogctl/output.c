#include "fogctl/output.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"
#include "formats/file.h"

static const int ENDING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

static void hold_signals(struct output *output)
{
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(ENDING_SIGNALS); i++) {
        /* One that is ignored, as under nohup, would become pending if it were held. */
        struct sigaction action;
        if (sigaction(ENDING_SIGNALS[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            sigaddset(&held, ENDING_SIGNALS[i]);
        }
    }
    sigprocmask(SIG_BLOCK, &held, &output->earlier_mask);
}

static mode_t new_file_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

static enum fog_status open_draft(struct output *output, mode_t mode, struct fog_error *error)
{
    /* Through a symbolic link, replace the file and not the link. */
    if (realpath(output->name, output->target) == NULL) {
        text_copy(output->target, sizeof output->target, output->name);
    }
    snprintf(output->draft, sizeof output->draft, "%s.XXXXXX", output->target);
    hold_signals(output);
    const int descriptor = mkostemp(output->draft, O_CLOEXEC);
    if (descriptor >= 0 && (output->file = fdopen(descriptor, "wb")) != NULL) {
        fchmod(descriptor, mode);
        return FOG_OK;
    }
    const enum fog_status status = file_fail(error, "write", output->name);
    if (descriptor >= 0) {
        close(descriptor);
        unlink(output->draft);
    }
    sigprocmask(SIG_SETMASK, &output->earlier_mask, NULL);
    return status;
}

enum fog_status output_open(struct output *output, const char *path, struct fog_error *error)
{
    if (strcmp(path, "-") == 0) {
        *output = (struct output){.file = stdout, .name = "standard output"};
        return isatty(STDOUT_FILENO)
                   ? error_fail(error, FOG_INVALID,
                                "a terminal cannot show these bytes; redirect them, or name a file")
                   : FOG_OK;
    }
    *output = (struct output){.name = path};
    struct stat existing;
    if (stat(path, &existing) != 0) {
        return open_draft(output, new_file_mode(), error);
    }
    if (S_ISREG(existing.st_mode)) {
        return open_draft(output, existing.st_mode & ACCESSPERMS, error);
    }
    output->file = fopen(path, "wbe");
    return output->file != NULL ? FOG_OK : file_fail(error, "write", path);
}

enum fog_status output_check(const struct output *output, struct fog_error *error)
{
    if (ferror(output->file)) {
        return file_fail(error, "write", output->name);
    }
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(ENDING_SIGNALS); i++) {
        if (sigismember(&pending, ENDING_SIGNALS[i])) {
            return error_fail(error, FOG_IO, "interrupted; %s was not written", output->name);
        }
    }
    return FOG_OK;
}

enum fog_status output_close(struct output *output, enum fog_status status, struct fog_error *error)
{
    if (status == FOG_OK) {
        fflush(output->file);
        status = output_check(output, error);
    }
    if (output->file != stdout && fclose(output->file) != 0 && status == FOG_OK) {
        status = file_fail(error, "write", output->name);
    }
    if (output->draft[0] == '\0') {
        return status;
    }
    if (status == FOG_OK) {
        status = file_publish(output->draft, output->target, error);
    }
    if (status != FOG_OK) {
        unlink(output->draft);
    }
    sigprocmask(SIG_SETMASK, &output->earlier_mask, NULL);
    return status;
}
