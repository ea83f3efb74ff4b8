#include "protocol/hub.h"

#include "engine/wipes.h"
#include "protocol/ration.h"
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

static void show_closed_instances(struct hub *hub)
{
    hub->engine->has_closed_runs = false;
    LIST_EACH (link, &hub->sessions) {
        subscriptions_refresh(CONTAINER_OF(link, struct session, member), true);
    }
}

bool hub_run(struct hub *hub)
{
    const bool engine_is_busy = hub->engine->failure.status == FOG_OK && engine_work(hub->engine);
    struct link *link;
    for (int64_t budget = RUN_BUDGET; budget > 0 && hub->engine->failure.status == FOG_OK &&
                                      (link = list_take(&hub->ready)) != NULL;) {
        budget -= session_take_turn(CONTAINER_OF(link, struct session, ready), TURN_BUDGET);
    }
    if (hub->engine->has_closed_runs) {
        show_closed_instances(hub);
    }
    engine_flush(hub->engine);
    return engine_is_busy || wipes_can_begin(hub->engine) || !list_is_empty(&hub->ready);
}

void hub_tick(struct hub *hub)
{
    engine_tick(hub->engine);
    ration_forget_rested(hub, hub->engine->now.steady_us);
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
}

void hub_free(struct hub *hub)
{
    ration_forget_rested(hub, INT64_MAX);
    table_free(&hub->rations);
    table_free(&hub->shelf);
}
