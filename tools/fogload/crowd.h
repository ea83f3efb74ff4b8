/* The characters of a run, who take turns to give a sample: walking, or following a trace. */
#ifndef FOG_FOGLOAD_CROWD_H
#define FOG_FOGLOAD_CROWD_H

#include "fogload/replay.h"
#include "fogload/settings.h"
#include "fogload/target.h"
#include "fogload/walk.h"

struct crowd {
    struct walk *walk; /* One of these two is NULL. */
    struct replay *replay;
    size_t characters;
    int64_t first_character;
    int64_t start_ms;
    double step_ms;
    uint64_t rounds;
    size_t turn;
};

/* Free it whether or not this succeeds. */
FOG_MUST_USE enum fog_status crowd_init(struct crowd *crowd, const struct settings *settings,
                                        const struct target *target, struct fog_error *error);
void crowd_free(struct crowd *crowd);

void crowd_next(struct crowd *crowd, struct fog_sample *samples, size_t count);

/* Walkers over the scene, at the run's rate. NULL if out of memory. */
struct walk *crowd_create_walk(const struct settings *settings, const struct target *target,
                               size_t walkers, uint64_t seed);

#endif
