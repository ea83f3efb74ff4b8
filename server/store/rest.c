#include "store/rest.h"

#include "store/erasure.h"
#include "store/recovery.h"
#include "store/store.h"

static void hold_commit(void *context, struct commit *commit)
{
    *(struct commit **)context = commit;
}

static enum fog_status checkpoint_everyone(struct database *writer, struct engine *engine,
                                           struct fog_error *error)
{
    struct commit *commit = NULL;
    engine->ports = (struct engine_ports){.context = &commit, .commit = hold_commit};
    engine->is_stopping = true;
    for (engine_flush(engine); commit != NULL; engine_flush(engine)) {
        store_commit(writer, commit);
        commit->job.finish(&commit->job);
        commit = NULL;
    }
    engine->ports = (struct engine_ports){0};
    *error = engine->failure;
    return error->status;
}

void rest_database(struct database *writer, int64_t now_ms)
{
    struct engine_counts counts = {0};
    struct engine *engine = engine_create();
    if (engine == NULL) {
        database_fail_for_memory(writer);
        return;
    }
    engine->counts = &counts;
    engine->now.wall_ms = now_ms;
    engine->limits =
        (struct engine_limits){.cache_bytes = INT64_MAX / 2, .replay_limit_cells = INT64_MAX / 2};
    engine->world.kernel = kernel_available(0);

    struct fog_error error;
    if (recovery_run(writer, engine, &error) != FOG_OK ||
        checkpoint_everyone(writer, engine, &error) != FOG_OK) {
        database_fail(writer, error.status, "%s", error.message);
    }
    /* Only a commit trims, and there was none if the journal held nothing unsaved. */
    database_execute(writer, "DELETE FROM journal");
    erasure_follow_trim(writer, engine->counters.record);
    engine_destroy(engine);
}
