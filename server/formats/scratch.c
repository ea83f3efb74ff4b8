#include "formats/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "formats/file.h"

static const char *scratch_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder != NULL && folder[0] != '\0' ? folder : "/tmp";
}

enum fog_status scratch_fail(struct fog_error *error)
{
    return error_fail(error, FOG_IO,
                      "cannot use a temporary file in %s: %s; set TMPDIR to another folder",
                      scratch_folder(), strerror(errno));
}

enum fog_status scratch_create(FILE **file, struct fog_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/fog.XXXXXX", scratch_folder());
    const int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0) {
        return scratch_fail(error);
    }
    unlink(path);
    *file = fdopen(descriptor, "w+b");
    if (*file == NULL) {
        close(descriptor);
        return error_no_memory(error);
    }
    return FOG_OK;
}

static enum fog_status copy(FILE *from, const char *path, FILE *to, struct fog_error *error)
{
    char chunk[64 << 10];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, from)) > 0;) {
        if (fwrite(chunk, 1, size, to) < size) {
            return scratch_fail(error);
        }
    }
    if (ferror(from)) {
        return file_fail(error, "read", path);
    }
    return fseek(to, 0, SEEK_SET) == 0 ? FOG_OK : scratch_fail(error);
}

enum fog_status scratch_open_input(const char *path, FILE **file, struct fog_error *error)
{
    const bool is_stdin = strcmp(path, "-") == 0;
    FILE *input = is_stdin ? stdin : fopen(path, "rbe");
    if (input == NULL) {
        return file_fail(error, "read", path);
    }
    if (!is_stdin && fseek(input, 0, SEEK_SET) == 0) {
        *file = input;
        return FOG_OK;
    }
    enum fog_status status = scratch_create(file, error);
    if (status == FOG_OK && (status = copy(input, path, *file, error)) != FOG_OK) {
        fclose(*file);
    }
    if (!is_stdin) {
        fclose(input);
    }
    return status;
}
