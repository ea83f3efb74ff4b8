/* What a character is shown: the least fog of its own two planes and those of its groups. */
#ifndef FOG_ENGINE_VIEW_H
#define FOG_ENGINE_VIEW_H

#include "engine/engine.h"

/* The maps that make up what is shown, the owner's first. Borrowed until the engine next works. */
struct layers {
    const struct map *maps[1 + LIMIT_GROUPS]; /* NULL where there is none. */
    size_t count;
};

/* False if it must wait for a load. */
bool view_gather(struct engine *engine, struct character *owner, struct map_key key,
                 struct layers *layers, struct waiter *waiter);

uint8_t view_cell(const struct layers *layers, const struct scene *scene, struct cell cell);

/* The layers as one grid. */
struct view {
    const struct grid *cells;
    struct grid *own; /* The same, unless they are borrowed from the only layer. */
};

/* Free the view even if either fails. One that `must_own` its cells may go to another thread. */
FOG_MUST_USE enum fog_status view_merge(struct view *view, const struct layers *layers,
                                        const struct scene *scene, bool must_own);
FOG_MUST_USE enum fog_status view_of_everything(struct view *view, const struct scene *scene);
void view_free(struct view *view);

/* The epoch of a map, which may be NULL. */
uint64_t view_epoch(const struct engine *engine, const struct character *owner,
                    const struct map *map, uint64_t run);

#endif
