#include "weather/bins.h"

#include "base/array.h"
#include "base/limits.h"

enum {
    LEAST_SIDE_BITS = 5
};

_Static_assert(1 << (LEAST_SIDE_BITS + BINS_LEVELS - 1) >= LIMIT_SCENE_SIDE_CELLS,
               "the largest bin holds any rectangle");

static uint64_t bin_at(uint32_t level, uint32_t column, uint32_t row)
{
    return (uint64_t)(level + 1) << 32 | row << 16 | column;
}

static struct table *level_of(struct bins *bins, uint64_t bin)
{
    return &bins->levels[(bin >> 32) - 1];
}

static uint64_t bin_for(struct cell_rect bounds)
{
    uint32_t bits = LEAST_SIDE_BITS;
    while (MAX_OF(bounds.width, bounds.depth) > 1U << bits) {
        bits++;
    }
    return bin_at(bits - LEAST_SIDE_BITS, bounds.x >> bits, bounds.z >> bits);
}

/* Replacing a table's entry could fail, if it chose that time to grow. This cannot. */
static void set_first(struct table *level, uint64_t bin, struct binned *first)
{
    size_t at = table_home(level, bin);
    while (level->slots[at].key != bin) {
        at = (at + 1) & (level->capacity - 1);
    }
    level->slots[at].value = first;
}

void bins_remove(struct bins *bins, struct binned *item)
{
    if (item->bin == 0) {
        return;
    }
    if (item->next != NULL) {
        item->next->previous = item->previous;
    }
    if (item->previous != NULL) {
        item->previous->next = item->next;
    } else if (item->next != NULL) {
        set_first(level_of(bins, item->bin), item->bin, item->next);
    } else {
        table_remove(level_of(bins, item->bin), item->bin);
    }
    *item = (struct binned){.key = item->key};
}

enum fog_status bins_put(struct bins *bins, struct binned *item, struct cell_rect bounds)
{
    const uint64_t bin = bin_for(bounds);
    if (bin != item->bin) {
        struct binned *first = table_find(level_of(bins, bin), bin);
        if (table_put(level_of(bins, bin), bin, item) != FOG_OK) {
            return FOG_NO_MEMORY;
        }
        bins_remove(bins, item);
        item->bin = bin;
        item->next = first;
        if (first != NULL) {
            first->previous = item;
        }
    }
    item->bounds = bounds;
    return FOG_OK;
}

struct search {
    struct cell_rect rect;
    bins_visitor *visit;
    void *context;
};

static bool visit_bin(const struct search *search, struct binned *item)
{
    for (; item != NULL; item = item->next) {
        if (cell_rect_intersection(item->bounds, search->rect).width != 0 &&
            !search->visit(search->context, item)) {
            return false;
        }
    }
    return true;
}

static bool visit_level(const struct search *search, const struct table *table, uint32_t level)
{
    const struct cell_rect rect = search->rect;
    const uint32_t bits = LEAST_SIDE_BITS + level;
    const uint32_t overhang = (1U << bits) - 1;
    const struct cell first = {(rect.x - MIN_OF(rect.x, overhang)) >> bits,
                               (rect.z - MIN_OF(rect.z, overhang)) >> bits};
    const struct cell last = {(rect.x + rect.width - 1) >> bits, (rect.z + rect.depth - 1) >> bits};
    bool goes_on = true;
    if ((size_t)(last.x - first.x + 1) * (last.z - first.z + 1) > table->capacity) {
        for (size_t i = 0; i < table->capacity && goes_on; i++) {
            goes_on = table->slots[i].key == 0 || visit_bin(search, table->slots[i].value);
        }
        return goes_on;
    }
    for (uint32_t row = first.z; row <= last.z && goes_on; row++) {
        for (uint32_t column = first.x; column <= last.x && goes_on; column++) {
            goes_on = visit_bin(search, table_find(table, bin_at(level, column, row)));
        }
    }
    return goes_on;
}

bool bins_visit(const struct bins *bins, struct cell_rect rect, bins_visitor *visit, void *context)
{
    const struct search search = {rect, visit, context};
    for (uint32_t level = 0; level < BINS_LEVELS && rect.width != 0; level++) {
        if (bins->levels[level].count != 0 && !visit_level(&search, &bins->levels[level], level)) {
            return false;
        }
    }
    return true;
}

static bool stop(void *context, struct binned *item)
{
    (void)context;
    (void)item;
    return false;
}

bool bins_have_any(const struct bins *bins, struct cell_rect rect)
{
    return !bins_visit(bins, rect, stop, NULL);
}

void bins_free(struct bins *bins)
{
    for (size_t level = 0; level < BINS_LEVELS; level++) {
        table_free(&bins->levels[level]);
    }
}
