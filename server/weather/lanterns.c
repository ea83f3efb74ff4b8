#include "weather/lanterns.h"

#include <stdlib.h>

enum {
    /* One cell since it may shine from beside its home, and one for the walls that face the lit. */
    MARGIN_CELLS = 2
};

void lanterns_init(struct lanterns *lanterns, const struct geometry *geometry)
{
    *lanterns = (struct lanterns){.geometry = geometry};
    list_init(&lanterns->recent);
}

void lanterns_free(struct lanterns *lanterns)
{
    for (size_t i = 0; i < lanterns->by_key.capacity; i++) {
        if (lanterns->by_key.slots[i].key != 0) {
            lanterns_drop_raster(lanterns, lanterns->by_key.slots[i].value);
            free(lanterns->by_key.slots[i].value);
        }
    }
    table_free(&lanterns->by_key);
    bins_free(&lanterns->bins);
    cell_set_free(&lanterns->reached);
}

static void outdate(struct lantern *lantern, struct cell_rect *changed)
{
    lantern->is_cast = false;
    *changed = cell_rect_union(*changed, lantern->binned.bounds);
}

void lanterns_remove(struct lanterns *lanterns, uint64_t key, struct cell_rect *changed)
{
    struct lantern *lantern = table_find(&lanterns->by_key, key);
    if (lantern != NULL) {
        outdate(lantern, changed);
        lanterns_drop_raster(lanterns, lantern);
        bins_remove(&lanterns->bins, &lantern->binned);
        table_remove(&lanterns->by_key, key);
        free(lantern);
    }
}

static bool is_same_light(const struct light *a, const struct light *b)
{
    return a->shine.intensity == b->shine.intensity && a->shine.colour == b->shine.colour &&
           a->shine.lights_fog == b->shine.lights_fog && a->shine.glow == b->shine.glow &&
           a->range == b->range && a->inner_angle == b->inner_angle &&
           a->outer_angle == b->outer_angle && a->ignores_walls == b->ignores_walls &&
           (a->outer_angle == 0 || a->direction == b->direction);
}

static bool is_same_place(const struct lantern *lantern, struct cell home, struct point place)
{
    return lantern->is_in_wall ? lantern->place.x == place.x && lantern->place.z == place.z
                               : lantern->home.x == home.x && lantern->home.z == home.z;
}

static struct lantern *add(struct lanterns *lanterns, uint64_t key)
{
    struct lantern *lantern = calloc(1, sizeof *lantern);
    if (lantern == NULL || table_put(&lanterns->by_key, key, lantern) != FOG_OK) {
        free(lantern);
        return NULL;
    }
    lantern->binned.key = key;
    return lantern;
}

enum fog_status lanterns_put(struct lanterns *lanterns, uint64_t key, struct point place,
                             const struct light *light, struct cell_rect *changed)
{
    const struct cell home = way_find_cell(lanterns->geometry, NULL, place);
    struct lantern *known = table_find(&lanterns->by_key, key);
    const bool keeps_terms = known != NULL && is_same_light(&known->light, light);
    if (keeps_terms && is_same_place(known, home, place)) {
        known->place = place;
        return FOG_OK;
    }
    struct lantern *lantern = known != NULL ? known : add(lanterns, key);
    if (lantern == NULL) {
        return FOG_NO_MEMORY;
    }
    const struct beam beam = keeps_terms ? lantern->beam : beam_of(light, lanterns->geometry);
    outdate(lantern, changed);
    if (bins_put(&lanterns->bins, &lantern->binned,
                 beam_bounds(&beam, lanterns->geometry, home, MARGIN_CELLS)) != FOG_OK) {
        if (known == NULL) {
            lanterns_remove(lanterns, key, changed);
        }
        return FOG_NO_MEMORY;
    }
    outdate(lantern, changed);
    lantern->light = *light;
    lantern->beam = beam;
    lantern->place = place;
    lantern->home = home;
    lantern->is_in_wall = false;
    return FOG_OK;
}

static bool follow(void *changed, struct binned *item)
{
    struct lantern *lantern = CONTAINER_OF(item, struct lantern, binned);
    if (!lantern->light.ignores_walls) {
        outdate(lantern, changed);
    }
    return true;
}

void lanterns_follow_walls(struct lanterns *lanterns, struct cell_rect walls,
                           struct cell_rect *changed)
{
    bins_visit(&lanterns->bins, walls, follow, changed);
}
