#include "sight/walls.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "grid/bit_row.h"

static size_t row_bytes(const struct walls *walls)
{
    return (size_t)WALL_KINDS * walls->row_words * sizeof(uint64_t);
}

/* What a row is until it is first written. Any other row is the walls' own. */
static uint64_t *shared_row(const struct walls *walls, uint32_t z)
{
    return walls->base != NULL ? walls->base->rows[z] : walls->zeros;
}

static struct walls *share_every_row(struct walls model)
{
    struct walls *walls = malloc(sizeof *walls);
    model.rows = malloc(model.cells_z * sizeof *model.rows);
    if (walls == NULL || model.rows == NULL) {
        free(walls);
        free(model.rows);
        return NULL;
    }
    for (uint32_t z = 0; z < model.cells_z; z++) {
        model.rows[z] = shared_row(&model, z);
    }
    *walls = model;
    return walls;
}

struct walls *walls_create(const struct geometry *geometry)
{
    struct walls model = {.cells_x = geometry->cells_x,
                          .cells_z = geometry->cells_z,
                          .row_words = bit_row_words(geometry->cells_x) + 1};
    model.zeros = calloc(1, row_bytes(&model));
    struct walls *walls = model.zeros == NULL ? NULL : share_every_row(model);
    if (walls == NULL) {
        free(model.zeros);
    }
    return walls;
}

struct walls *walls_fork(const struct walls *base)
{
    struct walls model = *base;
    model.base = base;
    return share_every_row(model);
}

void walls_destroy(struct walls *walls)
{
    if (walls == NULL) {
        return;
    }
    for (uint32_t z = 0; z < walls->cells_z; z++) {
        if (walls->rows[z] != shared_row(walls, z)) {
            free(walls->rows[z]);
        }
    }
    if (walls->base == NULL) {
        free(walls->zeros);
    }
    free(walls->rows);
    free(walls);
}

/* Gives up a row of its own that no longer differs from the shared one. */
static void share_if_same(struct walls *walls, uint32_t z)
{
    uint64_t *shared = shared_row(walls, z);
    if (memcmp(walls->rows[z], shared, row_bytes(walls)) == 0) {
        free(walls->rows[z]);
        walls->rows[z] = shared;
    }
}

enum fog_status walls_set(struct walls *walls, struct wall_piece piece, bool is_there)
{
    return walls_set_run(walls, piece, 1, is_there);
}

enum fog_status walls_set_run(struct walls *walls, struct wall_piece first, uint32_t count,
                              bool is_there)
{
    const uint32_t z = first.cell.z;
    const uint32_t end = first.cell.x + count;
    assert(z < walls->cells_z && end <= walls->cells_x);
    if (bit_row_find(walls_row(walls, first.kind, z), first.cell.x, end, !is_there) == end) {
        return FOG_OK;
    }
    if (walls->rows[z] == shared_row(walls, z)) {
        uint64_t *copy = malloc(row_bytes(walls));
        if (copy == NULL) {
            return FOG_NO_MEMORY;
        }
        walls->rows[z] = memcpy(copy, walls->rows[z], row_bytes(walls));
    }
    bit_row_fill(walls->rows[z] + (size_t)first.kind * walls->row_words, first.cell.x, end,
                 is_there);
    walls->has_thin |= is_there && first.kind != WALL_SOLID;
    if (walls->base != NULL || !is_there) {
        share_if_same(walls, z);
    }
    return FOG_OK;
}

static struct cell_rect on_grid(const struct walls *walls, struct cell_rect rect)
{
    return cell_rect_intersection(rect, (struct cell_rect){0, 0, walls->cells_x, walls->cells_z});
}

void walls_revert(struct walls *fork, struct cell_rect rect)
{
    rect = on_grid(fork, rect);
    const uint32_t end = rect.x + rect.width;
    for (uint32_t z = rect.z; z < rect.z + rect.depth; z++) {
        uint64_t *row = fork->rows[z];
        const uint64_t *shared = shared_row(fork, z);
        if (row == shared) {
            continue;
        }
        for (size_t kind = 0; kind < WALL_KINDS; kind++) {
            for (uint32_t word = rect.x / 64; word * 64 < end; word++) {
                const size_t at = kind * fork->row_words + word;
                row[at] ^= (row[at] ^ shared[at]) & bit_row_mask(word, rect.x, end);
            }
        }
        share_if_same(fork, z);
    }
}

bool walls_are_within(const struct walls *walls, struct cell_rect rect)
{
    rect = on_grid(walls, rect);
    const uint32_t end = rect.x + rect.width;
    for (uint32_t z = rect.z; z < rect.z + rect.depth; z++) {
        if (walls->rows[z] == walls->zeros) {
            continue;
        }
        for (uint32_t word = rect.x / 64; word * 64 < end; word++) {
            const uint64_t pieces = walls_row(walls, WALL_SOLID, z)[word] |
                                    walls_row(walls, WALL_LOW_X, z)[word] |
                                    walls_row(walls, WALL_LOW_Z, z)[word];
            if ((pieces & bit_row_mask(word, rect.x, end)) != 0) {
                return true;
            }
        }
    }
    return false;
}
