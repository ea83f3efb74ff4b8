/*
 * The daemon's service inside the test: its own recovery, sessions, engine and store, on one thread
 * and a clock of its own, so that a run repeats exactly. Like the daemon, it drops all after a
 * failure and recovers from disk.
 */
#ifndef FOG_FAULTS_CABINET_H
#define FOG_FAULTS_CABINET_H

#include "daemon/service.h"
#include "faults/game.h"
#include "protocol/session.h"

struct cabinet {
    struct carrier carrier;
    struct service_context context;
    struct service *service; /* NULL while it is down. */
    struct clock now;
    struct link jobs;
    struct plug {
        struct transport transport;
        struct session *session;
    } plugs[LINE_COUNT];
    int failures;
    void (*on_failure)(void); /* Once the service has been dropped. May be NULL. */
};

/* Its characters are checkpointed and unloaded, and its WAL folded in, every few commits. */
struct cabinet *cabinet_create(void);
void cabinet_destroy(struct cabinet *cabinet);

/* Starts on a data folder, which is made if need be, and returns a game that carries on there. */
struct game *cabinet_open(struct cabinet *cabinet, const char *folder);

/* Stops with no checkpoint of characters. It leaves the WAL too if it was `killed`. */
void cabinet_close(struct cabinet *cabinet, bool is_killed);

/* Closes, destroys the game, and requires that the database pass its check. */
void cabinet_finish(struct cabinet *cabinet, struct game *game);

int64_t cabinet_ask(struct cabinet *cabinet, const char *sql);

#endif
