/* One floor's point and spot lights, here called lanterns, and a cache of what each casts. */
#ifndef FOG_WEATHER_LANTERNS_H
#define FOG_WEATHER_LANTERNS_H

#include "base/list.h"
#include "sight/way.h"
#include "weather/beam.h"
#include "weather/bins.h"

enum {
    LANTERN_FULL = UINT16_MAX,       /* A light of 1. Whole numbers add up the same in any order. */
    LANTERNS_CACHE_BYTES = 16 << 20, /* Past it, the rasters that were used longest ago go. */
};

struct lantern {
    struct binned binned;
    struct light light;
    struct beam beam;
    struct point place;
    struct cell home; /* The cell that its place is in. */
    bool is_in_wall;  /* It was last seen to be, so that its place within the cell matters. */

    bool is_cast; /* The raster is up to date. */
    struct cell_rect rect;
    uint16_t *raster;
    size_t raster_bytes;
    struct link recent;
};

struct lanterns {
    const struct geometry *geometry;
    struct table by_key;
    struct bins bins;
    struct link recent; /* Those that have a raster, the last used last. */
    size_t raster_bytes;
    struct cell_set reached; /* What lanterns_trace found. */
};

void lanterns_init(struct lanterns *lanterns, const struct geometry *geometry);
void lanterns_free(struct lanterns *lanterns);

/* These three are as in atmosphere.h. */
FOG_MUST_USE enum fog_status lanterns_put(struct lanterns *lanterns, uint64_t key,
                                          struct point place, const struct light *light,
                                          struct cell_rect *changed);
void lanterns_remove(struct lanterns *lanterns, uint64_t key, struct cell_rect *changed);
void lanterns_follow_walls(struct lanterns *lanterns, struct cell_rect walls,
                           struct cell_rect *changed);

/* Gives the cell that it shines from, and fills `reached` with those that walls let it light. */
FOG_MUST_USE enum fog_status lanterns_trace(struct lanterns *lanterns, struct lantern *lantern,
                                            const struct walls *walls, struct cell *from);

/* Adds their light, up to LANTERN_FULL, to each of a rectangle's cells, row by row. */
FOG_MUST_USE enum fog_status lanterns_shine(struct lanterns *lanterns, const struct walls *walls,
                                            struct cell_rect rect, uint16_t *light);

/* Their light over the rectangle of an eye's field, where a wall has that of the side that is seen.
 */
FOG_MUST_USE enum fog_status lanterns_light_view(struct lanterns *lanterns,
                                                 const struct walls *walls, struct cell eye,
                                                 const struct cell_set *seen, uint16_t *light);

void lanterns_drop_raster(struct lanterns *lanterns, struct lantern *lantern);

static inline uint16_t lantern_level(const struct lantern *lantern, float share)
{
    const float light = lantern->light.shine.intensity * share;
    return (uint16_t)(MIN_OF(light, 1) * LANTERN_FULL + 0.5F);
}

#endif
