#include "fogload/ground.h"

#include <math.h>
#include <stdlib.h>

#include "grid/bit_row.h"

enum {
    /* An area with a tenth of the open ground is missed in one scene in a thousand. */
    AREAS_TRIED = 64,
    CROSSINGS_TRIED = 2000,
};

static uint32_t count_bits(uint64_t word)
{
    return (uint32_t)__builtin_popcountll(word);
}

/* Gives the count of the area's cells. */
static uint32_t index_area(struct ground *ground)
{
    uint32_t count = 0;
    for (uint32_t z = 0; z < ground->geometry.cells_z; z++) {
        for (uint32_t word = 0; word < ground->area.row_words; word++) {
            count += count_bits(cell_set_row(&ground->area, z)[word]);
        }
        ground->cells_before[z + 1] = count;
    }
    return count;
}

struct cell ground_pick(const struct ground *ground, struct random *random)
{
    uint32_t z = 0;
    uint32_t end = ground->geometry.cells_z;
    uint32_t rank = random_below(random, ground->cells_before[end]);
    while (end - z > 1) {
        const uint32_t middle = z + (end - z) / 2;
        *(ground->cells_before[middle] <= rank ? &z : &end) = middle;
    }
    rank -= ground->cells_before[z];
    const uint64_t *row = cell_set_row(&ground->area, z);
    uint32_t word = 0;
    for (; rank >= count_bits(row[word]); word++) {
        rank -= count_bits(row[word]);
    }
    uint64_t bits = row[word];
    for (; rank > 0; rank--) {
        bits &= bits - 1;
    }
    return (struct cell){word * 64 + (uint32_t)__builtin_ctzll(bits), z};
}

static void take_all_open_cells(struct ground *ground)
{
    for (uint32_t z = 0; z < ground->geometry.cells_z; z++) {
        for (uint32_t word = 0; word < ground->area.row_words; word++) {
            cell_set_row(&ground->area, z)[word] = ~walls_row(ground->walls, WALL_SOLID, z)[word] &
                                                   bit_row_mask(word, 0, ground->geometry.cells_x);
        }
    }
}

/* Floods from random open cells, which favours large areas. False if out of memory. */
static bool keep_largest_area(struct ground *ground, uint64_t open)
{
    const struct cell_rect rect = geometry_rect(&ground->geometry);
    struct random random = {1};
    struct cell_set flooded = {0};
    struct cell best = {0};
    uint64_t most = 0;
    uint64_t total = 0;
    bool has_room = cell_set_reset(&flooded, rect) == FOG_OK;
    for (int i = 0; has_room && i < AREAS_TRIED && most < open - total; i++) {
        const struct cell cell = ground_pick(ground, &random);
        has_room = way_flood(&flooded, ground->walls, cell) == FOG_OK;
        const uint64_t size = cell_set_count(&flooded) - total;
        best = size > most ? cell : best;
        most = MAX_OF(most, size);
        total += size;
    }
    cell_set_free(&flooded);
    return has_room && cell_set_reset(&ground->area, rect) == FOG_OK &&
           way_flood(&ground->area, ground->walls, best) == FOG_OK;
}

enum fog_status ground_complete(struct ground *ground, struct fog_error *error)
{
    ground->cells_before = calloc(ground->geometry.cells_z + 1, sizeof *ground->cells_before);
    if (ground->cells_before == NULL ||
        cell_set_reset(&ground->area, geometry_rect(&ground->geometry)) != FOG_OK) {
        return error_no_memory(error);
    }
    take_all_open_cells(ground);
    const uint32_t open = index_area(ground);
    if (open == 0) {
        return error_fail(error, FOG_INVALID,
                          "every cell is solid, so nobody can walk; check the scene's walls");
    }
    if (!keep_largest_area(ground, open)) {
        return error_no_memory(error);
    }
    index_area(ground);
    return FOG_OK;
}

void ground_free(struct ground *ground)
{
    walls_destroy(ground->walls);
    cell_set_free(&ground->area);
    free(ground->cells_before);
}

struct point ground_centre(const struct ground *ground, struct cell cell)
{
    const struct geometry *geometry = &ground->geometry;
    return (struct point){(float)(geometry->min_x + (cell.x + 0.5) * geometry->cell_size),
                          (float)(geometry->min_z + (cell.z + 0.5) * geometry->cell_size)};
}

/* Goes along an axis up to a wall, and then on to the first open cell. False if there is none. */
static bool cross_along(const struct ground *ground, struct cell near, struct cell step,
                        struct crossing *crossing)
{
    const struct walls *walls = ground->walls;
    bool has_met_wall = false;
    for (struct cell far = {near.x + step.x, near.z + step.z};
         far.x < walls->cells_x && far.z < walls->cells_z; far.x += step.x, far.z += step.z) {
        has_met_wall = has_met_wall || !way_can_step(walls, near, far);
        if (!has_met_wall) {
            near = far;
        } else if (!walls_have(walls, WALL_SOLID, far)) {
            *crossing = (struct crossing){ground_centre(ground, near), ground_centre(ground, far)};
            return true;
        }
    }
    return false;
}

bool ground_find_crossing(const struct ground *ground, struct random *random, double widest,
                          double way_round, struct crossing *crossing)
{
    static const struct cell steps[] = {{1, 0}, {0, 1}, {UINT32_MAX, 0}, {0, UINT32_MAX}};
    uint64_t work = 0;
    for (size_t i = 0; i < CROSSINGS_TRIED; i++) {
        if (cross_along(ground, ground_pick(ground, random), steps[i % COUNT_OF(steps)],
                        crossing) &&
            hypotf(crossing->far.x - crossing->near.x, crossing->far.z - crossing->near.z) <=
                widest &&
            isinf(way_measure(&ground->geometry, ground->walls, crossing->near, crossing->far,
                              way_round, &work))) {
            return true;
        }
    }
    return false;
}
