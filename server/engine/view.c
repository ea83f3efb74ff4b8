#include "engine/view.h"

#include "engine/cache.h"

bool view_gather(struct engine *engine, struct character *owner, struct map_key key,
                 struct layers *layers, struct waiter *waiter)
{
    layers->count = 0;
    for (size_t i = 0; i <= owner->group_count; i++) {
        const int64_t id = i == 0 ? owner->summary.id : group_owner(owner->groups[i - 1]);
        const struct character *holder = cache_get_beside(engine, owner, id, key, waiter);
        if (holder == NULL) {
            return false;
        }
        layers->maps[layers->count++] =
            holder->upkeep.is_unreadable ? NULL : character_find_map(holder, key);
    }
    return true;
}

uint8_t view_cell(const struct layers *layers, const struct scene *scene, struct cell cell)
{
    uint8_t fog = scene->plan.rules.reveal == REVEAL_ALL ? CELL_EXPLORED : CELL_UNEXPLORED;
    for (size_t i = 0; i < layers->count; i++) {
        const uint8_t layer = layers->maps[i] ? map_cell(layers->maps[i], cell) : CELL_UNEXPLORED;
        fog = MIN_OF(fog, layer);
    }
    return fog;
}

enum fog_status view_of_everything(struct view *view, const struct scene *scene)
{
    view->cells = view->own = grid_create(&scene->plan.geometry);
    if (view->own == NULL) {
        return FOG_NO_MEMORY;
    }
    grid_reveal_all(view->own, 0);
    return FOG_OK;
}

enum fog_status view_merge(struct view *view, const struct layers *layers,
                           const struct scene *scene, bool must_own)
{
    if (scene->plan.rules.reveal == REVEAL_ALL) {
        return view_of_everything(view, scene);
    }
    const struct grid *planes[COUNT_OF(layers->maps) * PLANE_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < layers->count; i++) {
        for (int plane = 0; layers->maps[i] != NULL && plane < PLANE_COUNT; plane++) {
            planes[count] = layers->maps[i]->planes[plane];
            count += layers->maps[i]->summary.coverage[plane] > 0;
        }
    }
    if (count == 1 && !must_own) {
        *view = (struct view){.cells = planes[0]};
        return FOG_OK;
    }
    size_t largest = 0;
    for (size_t i = 1; i < count; i++) {
        largest = grid_coverage(planes[i]) > grid_coverage(planes[largest]) ? i : largest;
    }
    view->cells = view->own =
        count > 0 ? grid_clone(planes[largest]) : grid_create(&scene->plan.geometry);
    enum fog_status status = view->own ? FOG_OK : FOG_NO_MEMORY;
    for (size_t i = 0; i < count && status == FOG_OK; i++) {
        status = i == largest ? FOG_OK : area_copy(view->own, planes[i], &(struct area){0}, 0);
    }
    return status;
}

void view_free(struct view *view)
{
    if (view->own != NULL) {
        grid_destroy(view->own);
    }
    *view = (struct view){0};
}

uint64_t view_epoch(const struct engine *engine, const struct character *owner,
                    const struct map *map, uint64_t run)
{
    const uint64_t epoch = MAX_OF(MAX_OF(engine->epoch, owner->summary.epoch), run);
    return MAX_OF(epoch, map ? map->summary.epoch : 0);
}
