/* One floor's fog volumes, here called banks. A bank fills the cells whose centres it holds. */
#ifndef FOG_WEATHER_BANKS_H
#define FOG_WEATHER_BANKS_H

#include "base/list.h"
#include "sight/field.h"
#include "sight/way.h"
#include "weather/bins.h"
#include "weather/features.h"

enum {
    BANK_UNITS = 1 << 20 /* In an extinction of 1 per metre. They add up the same in any order. */
};

struct bank {
    struct binned binned;
    struct point place;
    struct fog_volume volume;
    uint32_t units;
};

/* Empty when zeroed. */
struct banks {
    struct table by_key;
    struct bins bins;
};

void banks_free(struct banks *banks);

/* These two are as in atmosphere.h. */
FOG_MUST_USE enum fog_status banks_put(struct banks *banks, const struct geometry *geometry,
                                       uint64_t key, struct point place,
                                       const struct fog_volume *volume, struct cell_rect *changed);
void banks_remove(struct banks *banks, uint64_t key, struct cell_rect *changed);

/* The cells of one row that are under it, which may be none. */
struct cell_rect bank_row(const struct bank *bank, const struct geometry *geometry, uint32_t z);

static inline bool bank_spans_height(const struct bank *bank, float y)
{
    const struct fog_volume *volume = &bank->volume;
    return (volume->bottom == 0 && volume->top == 0) || (y >= volume->bottom && y <= volume->top);
}

/* The height at which a cell is looked at, where `level_y` stands in for terrain. */
static inline float target_y(const struct surroundings *around, struct cell cell, float level_y)
{
    return around->terrain == NULL ? level_y
                                   : terrain_height(around->terrain, cell) + around->target_height;
}

#endif
