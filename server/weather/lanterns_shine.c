/* What the lanterns cast, as rasters in a cache of bounded size. */
#include <stdlib.h>
#include <string.h>

#include "grid/bit_row.h"
#include "weather/lanterns.h"

enum {
    LANES = 8
};

typedef uint16_t light_lanes __attribute__((vector_size(LANES * sizeof(uint16_t))));

enum fog_status lanterns_trace(struct lanterns *lanterns, struct lantern *lantern,
                               const struct walls *walls, struct cell *from)
{
    const struct surroundings around = {
        .geometry = lanterns->geometry,
        .walls = lantern->light.ignores_walls ? NULL : walls,
    };
    lantern->is_in_wall =
        around.walls != NULL && walls_have(around.walls, WALL_SOLID, lantern->home);
    *from = way_find_cell(lanterns->geometry, around.walls, lantern->place);
    const struct eye eye = {*from, 0,
                            field_reach_squared(lanterns->geometry, lantern->light.range)};
    return field_look(&lanterns->reached, &around, eye);
}

void lanterns_drop_raster(struct lanterns *lanterns, struct lantern *lantern)
{
    free(lantern->raster);
    link_remove(&lantern->recent);
    lanterns->raster_bytes -= lantern->raster_bytes;
    lantern->raster = NULL;
    lantern->raster_bytes = 0;
    lantern->is_cast = false;
}

/* A lantern that moves keeps its memory. */
static bool make_room(struct lanterns *lanterns, struct lantern *lantern, size_t bytes)
{
    if (lantern->raster != NULL && bytes <= lantern->raster_bytes) {
        return true;
    }
    lanterns_drop_raster(lanterns, lantern);
    while (lanterns->raster_bytes + bytes > LANTERNS_CACHE_BYTES) {
        lanterns_drop_raster(lanterns, CONTAINER_OF(lanterns->recent.next, struct lantern, recent));
    }
    lantern->raster = malloc(bytes);
    if (lantern->raster == NULL) {
        return false;
    }
    lantern->raster_bytes = bytes;
    lanterns->raster_bytes += bytes;
    return true;
}

static void cast_row(struct lantern *lantern, const struct cell_set *reached, struct cell from,
                     uint32_t z)
{
    const uint64_t *bits = cell_set_row(reached, z);
    uint16_t *levels = lantern->raster + (size_t)(z - lantern->rect.z) * lantern->rect.width;
    const uint32_t first = lantern->rect.x - reached->rect.x;
    const uint32_t end = first + lantern->rect.width;
    for (uint32_t at = bit_row_find(bits, first, end, true); at < end;
         at = bit_row_find(bits, at, end, true)) {
        for (const uint32_t stop = bit_row_find(bits, at, end, false); at < stop; at++) {
            const int32_t dx = (int32_t)(reached->rect.x + at) - (int32_t)from.x;
            levels[at - first] = lantern_level(
                lantern, beam_share(&lantern->beam, dx, (int32_t)z - (int32_t)from.z));
        }
    }
}

static bool cast(struct lanterns *lanterns, struct lantern *lantern, const struct walls *walls)
{
    struct cell from;
    if (lanterns_trace(lanterns, lantern, walls, &from) != FOG_OK) {
        return false;
    }
    lantern->rect = cell_rect_intersection(beam_bounds(&lantern->beam, lanterns->geometry, from, 0),
                                           lanterns->reached.rect);
    const size_t bytes =
        (size_t)lantern->rect.width * lantern->rect.depth * sizeof *lantern->raster;
    if (!make_room(lanterns, lantern, bytes)) {
        return false;
    }
    memset(lantern->raster, 0, bytes);
    for (uint32_t z = lantern->rect.z; z < lantern->rect.z + lantern->rect.depth; z++) {
        cast_row(lantern, &lanterns->reached, from, z);
    }
    lantern->is_cast = true;
    return true;
}

static void add_row(uint16_t *sums, const uint16_t *levels, uint32_t count)
{
    uint32_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        light_lanes sum;
        light_lanes more;
        memcpy(&sum, sums + i, sizeof sum);
        memcpy(&more, levels + i, sizeof more);
        sum += more;
        sum |= (light_lanes)(sum < more); /* All ones where it wrapped. */
        memcpy(sums + i, &sum, sizeof sum);
    }
    for (; i < count; i++) {
        sums[i] = (uint16_t)MIN_OF(sums[i] + levels[i], LANTERN_FULL);
    }
}

struct shining {
    struct lanterns *lanterns;
    const struct walls *walls;
    struct cell_rect rect;
    uint16_t *light;
};

static bool shine(void *context, struct binned *item)
{
    const struct shining *on = context;
    struct lantern *lantern = CONTAINER_OF(item, struct lantern, binned);
    if (!lantern->is_cast && !cast(on->lanterns, lantern, on->walls)) {
        return false;
    }
    list_append(&on->lanterns->recent, &lantern->recent);
    const struct cell_rect both = cell_rect_intersection(on->rect, lantern->rect);
    for (size_t z = both.z; z < both.z + both.depth; z++) {
        add_row(on->light + (z - on->rect.z) * on->rect.width + (both.x - on->rect.x),
                lantern->raster + (z - lantern->rect.z) * lantern->rect.width +
                    (both.x - lantern->rect.x),
                both.width);
    }
    return true;
}

enum fog_status lanterns_shine(struct lanterns *lanterns, const struct walls *walls,
                               struct cell_rect rect, uint16_t *light)
{
    struct shining on = {lanterns, walls, rect, light};
    return bins_visit(&lanterns->bins, rect, shine, &on) ? FOG_OK : FOG_NO_MEMORY;
}
