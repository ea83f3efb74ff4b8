/* Rebuilding the world from the journal. No rule runs, so no config can change the past. */
#ifndef FOG_ENGINE_REPLAY_H
#define FOG_ENGINE_REPLAY_H

#include "engine/engine.h"

/* Fills in the load's results before it returns. */
typedef void replay_loader(void *context, struct load *load);

/* Like cache_get, but it never waits. NULL once the engine has failed. */
struct character *replay_get(struct engine *engine, int64_t id, struct map_key key,
                             replay_loader *loader, void *context);

/* Replays one commit's records over the checkpoints that `loader` reads. */
FOG_MUST_USE enum fog_status replay_records(struct engine *engine, struct bytes records,
                                            replay_loader *loader, void *context,
                                            struct fog_error *error);

/* Checks that the journal, unless it was empty, went right up to the last record. */
FOG_MUST_USE enum fog_status replay_finish(const struct engine *engine, struct fog_error *error);

#endif
