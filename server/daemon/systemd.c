#include "daemon/systemd.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

void systemd_say_ready(void)
{
    sd_notify(0, "READY=1");
}

void systemd_say_stopping(void)
{
    sd_notify(0, "STOPPING=1");
}

void systemd_say_status(const char *status)
{
    sd_notifyf(0, "STATUS=%s", status);
}

void systemd_say_alive(void)
{
    if (sd_watchdog_enabled(0, NULL) > 0) {
        sd_notify(0, "WATCHDOG=1");
    }
}

/* The variable is inherited by processes whose output goes elsewhere, so it must be compared. */
bool systemd_takes_the_log(void)
{
    const char *journal = getenv("JOURNAL_STREAM");
    struct stat stream;
    char ours[48];
    if (journal == NULL || fstat(STDERR_FILENO, &stream) != 0) {
        return false;
    }
    snprintf(ours, sizeof ours, "%ju:%ju", (uintmax_t)stream.st_dev, (uintmax_t)stream.st_ino);
    return strcmp(journal, ours) == 0;
}
