/* The cells are all found first, as a bit each, so that a refusal leaves the layer as it was. */
#include "weather/layer_fill.h"

#include <stdlib.h>

#include "weather/plot_walls.h"

/* The cells to be set in one plot. */
struct pool {
    uint64_t key;
    struct link pending; /* It has cells whose neighbours have not been looked at. */
    uint32_t rows[PLOT_SIDE];
};

struct flood {
    struct layer *layer;
    const struct walls *walls;
    uint16_t value;
    size_t new_plots;
    struct table pools;
    struct link pending;
};

static enum fog_status find_pool(struct flood *flood, uint64_t key, struct pool **pool)
{
    *pool = table_find(&flood->pools, key);
    if (*pool != NULL) {
        return FOG_OK;
    }
    flood->new_plots += flood->value != 0 && table_find(&flood->layer->plots, key) == NULL;
    if (flood->new_plots > *flood->layer->spare_plots) {
        return FOG_OVER_LIMIT;
    }
    *pool = calloc(1, sizeof **pool);
    if (*pool == NULL || table_put(&flood->pools, key, *pool) != FOG_OK) {
        free(*pool);
        return FOG_NO_MEMORY;
    }
    (*pool)->key = key;
    return FOG_OK;
}

static enum fog_status pour(struct flood *flood, uint64_t key, uint32_t z, uint32_t cells)
{
    struct pool *pool = NULL;
    const enum fog_status status = cells == 0 ? FOG_OK : find_pool(flood, key, &pool);
    if (cells != 0 && status == FOG_OK && (cells & ~pool->rows[z]) != 0) {
        pool->rows[z] |= cells;
        list_append(&flood->pending, &pool->pending);
    }
    return status;
}

/* Takes in what a row's cells lead to along it, in leaps that double. */
static uint32_t run_along(uint32_t cells, uint32_t low_x)
{
    uint32_t up = low_x;
    uint32_t down = low_x >> 1;
    for (uint32_t leap = 1; leap < PLOT_SIDE; leap *= 2) {
        cells |= (cells << leap & up) | (cells >> leap & down);
        up &= up << leap;
        down &= down >> leap;
    }
    return cells;
}

static void run_within(uint32_t *rows, const struct passages *passages)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (int i = 0; i < 2 * PLOT_SIDE; i++) {
            const int z = i < PLOT_SIDE ? i : 2 * PLOT_SIDE - 1 - i;
            const uint32_t below = z > 0 ? rows[z - 1] & passages->low_z[z] : 0;
            const uint32_t above = z + 1 < PLOT_SIDE ? rows[z + 1] & passages->low_z[z + 1] : 0;
            const uint32_t row = run_along(rows[z] | below | above, (uint32_t)passages->low_x[z]);
            has_grown |= row != rows[z];
            rows[z] = row;
        }
    }
}

static enum fog_status overflow(struct flood *flood, struct pool *pool)
{
    enum {
        LAST = PLOT_SIDE - 1
    };
    struct passages passages;
    passages_find(&passages, flood->layer->geometry, flood->walls, pool->key);
    run_within(pool->rows, &passages);
    enum fog_status status = pour(flood, plot_key_beside(pool->key, SIDE_LOW_Z), LAST,
                                  pool->rows[0] & passages.low_z[0]);
    if (status == FOG_OK) {
        status = pour(flood, plot_key_beside(pool->key, SIDE_HIGH_Z), 0,
                      pool->rows[LAST] & passages.low_z[PLOT_SIDE]);
    }
    for (uint32_t z = 0; z < PLOT_SIDE && status == FOG_OK; z++) {
        status = pour(flood, plot_key_beside(pool->key, SIDE_LOW_X), z,
                      (pool->rows[z] & (uint32_t)passages.low_x[z]) << LAST);
        if (status == FOG_OK) {
            status = pour(flood, plot_key_beside(pool->key, SIDE_HIGH_X), z,
                          pool->rows[z] >> LAST & (uint32_t)(passages.low_x[z] >> PLOT_SIDE));
        }
    }
    return status;
}

static enum fog_status find_room(struct flood *flood, struct cell cell)
{
    enum fog_status status =
        pour(flood, plot_key(cell), cell.z % PLOT_SIDE, 1U << cell.x % PLOT_SIDE);
    for (struct link *at; status == FOG_OK && (at = list_take(&flood->pending)) != NULL;) {
        status = overflow(flood, CONTAINER_OF(at, struct pool, pending));
    }
    return status;
}

static enum fog_status find_floor(struct flood *flood)
{
    const struct geometry *geometry = flood->layer->geometry;
    enum fog_status status = FOG_OK;
    for (uint64_t key = 0;
         status == FOG_OK && (key = plot_key_after(key, geometry_rect(geometry))) != 0;) {
        struct passages passages;
        passages_find(&passages, geometry, flood->walls, key);
        for (uint32_t z = 0; z < PLOT_SIDE && status == FOG_OK; z++) {
            status = pour(flood, key, z, passages.open[z]);
        }
    }
    return status;
}

/* Sets the cells that have a bit. If `clears`, the others become 0. */
static void set_cells(struct layer *layer, struct plot *plot, const uint32_t *rows, uint16_t value,
                      bool clears)
{
    bool has_changed = false;
    for (uint32_t z = 0; z < PLOT_SIDE; z++) {
        uint16_t *row = &plot->values[plane_index(0, z)];
        for (uint32_t x = 0; x < PLOT_SIDE; x++) {
            const uint16_t other = clears ? 0 : row[x];
            const uint16_t next = (rows[z] >> x & 1) != 0 ? value : other;
            has_changed |= next != row[x];
            row[x] = next;
        }
    }
    if (has_changed) {
        layer_note_change(layer, plot);
        layer_wake_around(layer, plot);
    }
}

static enum fog_status set_pools(const struct flood *flood, bool is_whole)
{
    static const uint32_t none[PLOT_SIDE];
    struct layer *layer = flood->layer;
    for (size_t i = 0; is_whole && i < layer->plots.capacity; i++) {
        const struct table_slot *slot = &layer->plots.slots[i];
        if (slot->key != 0 && table_find(&flood->pools, slot->key) == NULL) {
            set_cells(layer, slot->value, none, 0, true);
        }
    }
    for (size_t i = 0; i < flood->pools.capacity; i++) {
        const struct pool *pool = flood->pools.slots[i].value;
        if (pool == NULL || (flood->value == 0 && table_find(&layer->plots, pool->key) == NULL)) {
            continue;
        }
        struct plot *plot = layer_ensure_plot(layer, pool->key);
        if (plot == NULL) {
            return FOG_NO_MEMORY;
        }
        set_cells(layer, plot, pool->rows, flood->value, is_whole);
    }
    return FOG_OK;
}

enum fog_status layer_fill(struct layer *layer, const struct walls *walls, const struct cell *room,
                           uint16_t value)
{
    struct flood flood = {.layer = layer, .walls = walls, .value = value};
    list_init(&flood.pending);
    const bool is_whole = room == NULL || walls == NULL;
    enum fog_status status = FOG_OK;
    if (!is_whole) {
        status = find_room(&flood, *room);
    } else if (value != 0) {
        status = find_floor(&flood);
    }
    if (status == FOG_OK) {
        status = set_pools(&flood, is_whole);
    }
    for (size_t i = 0; i < flood.pools.capacity; i++) {
        free(flood.pools.slots[i].value);
    }
    table_free(&flood.pools);
    return status;
}
