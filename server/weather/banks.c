#include "weather/banks.h"

#include <math.h>
#include <stdlib.h>

struct span {
    uint32_t first;
    uint32_t count;
};

/* The cells whose centres are from `low` to `high` metres along an axis of the grid. */
static struct span span_of(double low, double high, double cell_size, uint32_t cells)
{
    const double first = fmax(ceil(low / cell_size - 0.5), 0);
    const double last = fmin(floor(high / cell_size - 0.5), cells - 1);
    return first <= last ? (struct span){(uint32_t)first, (uint32_t)(last - first) + 1}
                         : (struct span){0};
}

static struct cell_rect bounds_of(const struct geometry *geometry, struct point place,
                                  const struct fog_volume *volume)
{
    const double x = (double)place.x - geometry->min_x;
    const double z = (double)place.z - geometry->min_z;
    const struct span along_x = span_of(x - volume->radius, x + volume->radius + volume->width,
                                        geometry->cell_size, geometry->cells_x);
    const struct span along_z = span_of(z - volume->radius, z + volume->radius + volume->depth,
                                        geometry->cell_size, geometry->cells_z);
    if (along_x.count == 0 || along_z.count == 0) {
        return (struct cell_rect){0};
    }
    return (struct cell_rect){along_x.first, along_z.first, along_x.count, along_z.count};
}

struct cell_rect bank_row(const struct bank *bank, const struct geometry *geometry, uint32_t z)
{
    const double radius = bank->volume.radius;
    if (radius == 0) {
        return (struct cell_rect){bank->binned.bounds.x, z, bank->binned.bounds.width, 1};
    }
    const double x = (double)bank->place.x - geometry->min_x;
    const double dz = geometry->min_z + (z + 0.5) * geometry->cell_size - bank->place.z;
    const double half = sqrt(fmax(radius * radius - dz * dz, 0));
    const struct span span = span_of(x - half, x + half, geometry->cell_size, geometry->cells_x);
    return (struct cell_rect){span.first, z, span.count, 1};
}

void banks_remove(struct banks *banks, uint64_t key, struct cell_rect *changed)
{
    struct bank *bank = table_find(&banks->by_key, key);
    if (bank != NULL) {
        *changed = cell_rect_union(*changed, bank->binned.bounds);
        bins_remove(&banks->bins, &bank->binned);
        table_remove(&banks->by_key, key);
        free(bank);
    }
}

static bool is_same(const struct bank *bank, struct point place, const struct fog_volume *b)
{
    const struct fog_volume *a = &bank->volume;
    return bank->place.x == place.x && bank->place.z == place.z && a->radius == b->radius &&
           a->width == b->width && a->depth == b->depth && a->density == b->density &&
           a->colour == b->colour && a->bottom == b->bottom && a->top == b->top;
}

enum fog_status banks_put(struct banks *banks, const struct geometry *geometry, uint64_t key,
                          struct point place, const struct fog_volume *volume,
                          struct cell_rect *changed)
{
    struct bank *old = table_find(&banks->by_key, key);
    if (old != NULL && is_same(old, place, volume)) {
        return FOG_OK;
    }
    struct bank *bank = malloc(sizeof *bank);
    if (bank == NULL) {
        return FOG_NO_MEMORY;
    }
    *bank = (struct bank){
        .binned.key = key,
        .place = place,
        .volume = *volume,
        .units = (uint32_t)lroundf(volume->density * BANK_UNITS),
    };
    if (bins_put(&banks->bins, &bank->binned, bounds_of(geometry, place, volume)) != FOG_OK ||
        table_put(&banks->by_key, key, bank) != FOG_OK) {
        bins_remove(&banks->bins, &bank->binned);
        free(bank);
        return FOG_NO_MEMORY;
    }
    *changed = cell_rect_union(*changed, bank->binned.bounds);
    if (old != NULL) {
        *changed = cell_rect_union(*changed, old->binned.bounds);
        bins_remove(&banks->bins, &old->binned);
        free(old);
    }
    return FOG_OK;
}

void banks_free(struct banks *banks)
{
    for (size_t i = 0; i < banks->by_key.capacity; i++) {
        if (banks->by_key.slots[i].key != 0) {
            free(banks->by_key.slots[i].value);
        }
    }
    table_free(&banks->by_key);
    bins_free(&banks->bins);
}
