#include "protocol/hub.h"

#include <stdlib.h>

#include "engine/stepping.h"
#include "engine/wipes.h"
#include "protocol/ration.h"
#include "protocol/session.h"

/* In cells revealed, of which a core does two or three a nanosecond. */
enum {
    TURN_BUDGET = 1 << 20,
    RUN_BUDGET = 4 << 20,
};

enum {
    COMMIT_PACE_US = 4000
};

void hub_init(struct hub *hub)
{
    *hub = (struct hub){0};
    list_init(&hub->sessions);
    list_init(&hub->ready);
    list_init(&hub->restless);
}

static void show_closed_instances(struct hub *hub)
{
    hub->engine->has_closed_runs = false;
    LIST_EACH (link, &hub->sessions) {
        subscriptions_refresh(CONTAINER_OF(link, struct session, member), true);
    }
}

/*
 * With many peers reporting, a fast disk would commit every sample or two, and the threads would
 * spend their time waking one another. A lone peer never waits.
 */
static void flush_at_pace(struct hub *hub)
{
    struct engine *engine = hub->engine;
    if (engine->writing != NULL || engine->now.steady_us < hub->next_commit_us) {
        return;
    }
    engine_flush(engine);
    if (engine->writing != NULL && engine->writing->streams.count > 1) {
        hub->next_commit_us = engine->now.steady_us + COMMIT_PACE_US;
    }
}

int64_t hub_delay_ms(const struct hub *hub)
{
    const int64_t now_us = hub->engine->now.steady_us;
    int64_t due_us = hub->next_commit_us > now_us ? hub->next_commit_us : INT64_MAX;
    if (!list_is_empty(&hub->restless)) {
        due_us = MIN_OF(due_us, hub->next_views_us);
    }
    const int64_t step_ms = stepping_due_ms(hub->engine);
    due_us = step_ms == INT64_MAX ? due_us : MIN_OF(due_us, step_ms * 1000);
    return due_us == INT64_MAX ? 0 : MAX_OF((due_us - now_us + 999) / 1000, 1);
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
    watches_rouse(hub);
    flush_at_pace(hub);
    return engine_is_busy || !list_is_empty(&hub->engine->turn_waiters) ||
           wipes_can_begin(hub->engine) || !list_is_empty(&hub->ready);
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
    free(hub->runs.items);
    free(hub->seen.items);
    roster_change_free(&hub->change);
}
