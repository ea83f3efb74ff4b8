/*
 * Which characters are in memory: loading them on first use, and letting them go.
 *
 * Only what is checkpointed and committed leaves, so a load never races a write. A character stays
 * while anything watches it.
 */
#ifndef FOG_ENGINE_CACHE_H
#define FOG_ENGINE_CACHE_H

#include "engine/engine.h"

/* Told after each change to a character's cells or XP. It must only take note. */
struct watcher {
    struct link link;
    void (*notice)(struct watcher *watcher);
};

/*
 * The character, with the cells of its map of that floor if it has one. `scene` may be NULL, for no
 * map. If they are not in memory: NULL, and the waiter, if any, is woken when they may be.
 */
struct character *cache_get(struct engine *engine, int64_t id, const struct scene *scene,
                            uint32_t floor, struct waiter *waiter);

/* Whether the store could not make sense of the character, so that nothing may be done with it. */
FOG_MUST_USE enum fog_status cache_check_readable(const struct character *character,
                                                  struct fog_error *error);

/* A request for what cache_get lacks, and the taking in of its result, which frees the request. */
struct load *cache_create_load(struct engine *engine, int64_t id, const struct scene *scene,
                               uint32_t floor);
void cache_finish_load(struct load *load);

/* To be called after a character's cells or XP have changed. */
void cache_note_change(struct engine *engine, struct character *character);

/* When it is full, characters are saved and unloaded early. When overfull, sources wait too. */
bool cache_is_full(const struct engine *engine);
bool cache_is_overfull(const struct engine *engine);

void cache_make_room(struct engine *engine);
void cache_unload_idle(struct engine *engine);

#endif
