/*
 * The layers' values in one view's visible cells, at the last two steps that it was told of.
 *
 * Both steps are laid out by the cells that are visible now, so reading needs one search. Whenever
 * the cells change, the earlier step is carried over to them.
 */
#ifndef FOG_CLIENT_EFFECTS_H
#define FOG_CLIENT_EFFECTS_H

#include "base/buffer.h"
#include "base/text.h"
#include "client/c/visible.h"

enum {
    CLIENT_LAYERS = 16 /* The eight that a scene may have, in each of two steps. */
};

/* One allocation. Each step has a byte for each visible cell, in the order of the runs. */
struct client_effect {
    char name[NAME_SIZE];
    uint8_t *later;
    uint8_t earlier[];
};

struct client_steps {
    uint64_t step;
    uint32_t step_ms;
    int64_t arrived_ms;
    struct client_effect *layers[CLIENT_LAYERS];
    size_t layer_count;
    uint32_t *run_starts; /* Where each run's values begin. NULL while there are no layers. */
    bool is_news;         /* Some value or cell differs from those of the steps before. */
};

/* What the Views of a state that is not yet whole have said. */
struct client_staged_effects {
    bool is_given;
    uint64_t step;
    uint32_t step_ms;
    struct client_staged_layer {
        char name[NAME_SIZE];
        struct buffer values;
    } * layers; /* Room for CLIENT_LAYERS, or NULL. */
    size_t layer_count;
    size_t value_count;
};

/* Empty when zeroed. */
struct client_effects {
    struct client_steps held;
    const char *names[CLIENT_LAYERS];
    struct client_staged_effects staged;
};

void client_effects_free(struct client_effects *effects);

/* NULL if the layer is 0 throughout. */
const struct client_effect *client_effects_find(const struct client_steps *steps, const char *name);

void client_effects_stage_nothing(struct client_effects *effects);
FOG_MUST_USE enum fog_status client_effects_stage(struct client_effects *effects,
                                                  const Fog__Effects *part,
                                                  struct fog_error *error);

/* Once the state is whole: refuses a layer that has not one value for each cell. */
FOG_MUST_USE enum fog_status client_effects_check(const struct client_effects *effects,
                                                  uint64_t cell_count, struct fog_error *error);

/*
 * Works out what is to be held when the cells go from `before` to `after`, or is false if out of
 * memory. Then either commit it, which says whether there is news, or abandon it.
 */
bool client_effects_prepare(const struct client_effects *effects,
                            const struct client_visible *before, const struct client_visible *after,
                            int64_t now_ms, struct client_steps *next);
bool client_effects_commit(struct client_effects *effects, const struct client_steps *next,
                           struct fog_view_info *info);
void client_effects_abandon(const struct client_effects *effects, const struct client_steps *next);

#endif
