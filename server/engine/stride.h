/* One sample's way through the world and into the journal. */
#ifndef FOG_ENGINE_STRIDE_H
#define FOG_ENGINE_STRIDE_H

#include "engine/apply.h"
#include "engine/reveal.h"

/* What a slice's samples have in common. */
struct slice {
    struct engine *engine;
    struct stream *stream;
    struct batch *batch;
    struct record_writer record;
    uint64_t run; /* RUN_NONE until a sample opens the instance. */
    bool has_entered;
    struct instance *instance; /* Once it has entered, if the scene is tracked. */
};

/* Plans, journals, draws and pays a sample that has been let in. Returns its cost in cells. */
int64_t stride_take(struct slice *slice, const struct party *party, const struct sample *sample);

#endif
