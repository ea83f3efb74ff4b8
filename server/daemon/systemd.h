/* Keeping systemd informed. Without it, none of this does anything. */
#ifndef FOG_DAEMON_SYSTEMD_H
#define FOG_DAEMON_SYSTEMD_H

#include <stdbool.h>

void systemd_say_ready(void);
void systemd_say_stopping(void);

/* The line that `systemctl status` shows. */
void systemd_say_status(const char *status);

/* For the watchdog. */
void systemd_say_alive(void);

/* Whether standard error goes to the journal. */
bool systemd_takes_the_log(void);

#endif
