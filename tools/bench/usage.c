/* What a daemon has used, by the kernel's count. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/fogd.h"

static double read_proc(pid_t pid, const char *name, const char *label)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", (int)pid, name);
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        err(EXIT_FAILURE, "cannot read %s", path);
    }
    char line[256];
    while (fgets(line, sizeof line, file) != NULL) {
        if (strncmp(line, label, strlen(label)) == 0) {
            fclose(file);
            return strtod(line + strlen(label), NULL);
        }
    }
    errx(EXIT_FAILURE, "%s has no %s", path, label);
}

struct usage fogd_usage(const struct fogd *fogd)
{
    const pid_t pid = fogd->child.pid;
    clockid_t clock;
    if (clock_getcpuclockid(pid, &clock) != 0) {
        errx(EXIT_FAILURE, "cannot read the daemon's processor time");
    }
    return (struct usage){.cpu_seconds = bench_seconds(clock),
                          .resident_kib = read_proc(pid, "status", "VmRSS:"),
                          .written_bytes = read_proc(pid, "io", "write_bytes:")};
}
