#include "protocol/hub.h"

#include "protocol/session.h"

/* In cells revealed, of which a core does two or three a nanosecond. */
enum {
    TURN_BUDGET = 1 << 20,
    RUN_BUDGET = 4 << 20,
};

void hub_init(struct hub *hub)
{
    *hub = (struct hub){0};
    list_init(&hub->sessions);
    list_init(&hub->ready);
}

bool hub_run(struct hub *hub)
{
    struct link *link;
    for (int64_t budget = RUN_BUDGET; budget > 0 && hub->engine->failure.status == FOG_OK &&
                                      (link = list_take(&hub->ready)) != NULL;) {
        budget -= session_take_turn(CONTAINER_OF(link, struct session, ready), TURN_BUDGET);
    }
    engine_flush(hub->engine);
    return !list_is_empty(&hub->ready);
}

void hub_tick(struct hub *hub)
{
    engine_tick(hub->engine);
    LIST_EACH (link, &hub->sessions) {
        session_check_time(CONTAINER_OF(link, struct session, member));
    }
}

void hub_dismiss_all(struct hub *hub, const char *reason)
{
    struct fog_error error;
    error_set(&error, FOG_UNAVAILABLE, "%s", reason);
    LIST_EACH (link, &hub->sessions) {
        session_dismiss(CONTAINER_OF(link, struct session, member), &error);
    }
}

void hub_drop_all(struct hub *hub)
{
    LIST_EACH (link, &hub->sessions) {
        session_drop(CONTAINER_OF(link, struct session, member));
    }
    table_free(&hub->rations);
}
