/* The daemon's real service, on a real SQLite file, with no thread or socket and a fake clock. */
#ifndef FOG_FUZZ_SITE_H
#define FOG_FUZZ_SITE_H

#include <jansson.h>

#include "daemon/service.h"
#include "fuzz/target.h"

/* With an empty database. A process has one at a time, which ends with service_destroy. */
struct service *site_open(void);

/* Drops it and its peers without a checkpoint. The one that is recovered takes its place. */
struct service *site_crash(struct service *service);

/* Lets time pass, and then works until only time would bring more. The engine must not fail. */
void site_run(struct service *service, int64_t elapsed_ms);

/* An admin's call, which must be answered. Gives a value to release, or NULL if it was refused. */
json_t *site_call(struct service *service, const char *name, const char *arguments,
                  bool is_from_web);

/* From session.c. Peers come, follow the tape and go. True if any of them got an ack. */
bool session_play(struct service **service, struct bytes tape);

/* From inline_worker.c. */
bool worker_is_idle(const struct worker *worker);

#endif
