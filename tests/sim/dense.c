#include "sim/dense.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

void dense_fill_with_fog(struct dense *map)
{
    memset(map, 255, sizeof *map);
}

uint64_t dense_hash(const struct dense *map)
{
    uint64_t hash = 0;
    for (size_t at = 0; at < sizeof *map; at += sizeof hash) {
        uint64_t word;
        memcpy(&word, (const uint8_t *)map + at, sizeof word);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 29;
    }
    return hash;
}

uint64_t dense_coverage(const uint8_t *cells)
{
    uint32_t coverage = 0;
    for (int i = 0; i < MOST_CELLS; i++) {
        coverage += 255U - cells[i];
    }
    return coverage;
}

struct square dense_square(const struct sheet *sheet, float x, float z)
{
    return (struct square){(int)floorf((x - sheet->min_x) / sheet->cell),
                           (int)floorf((z - sheet->min_z) / sheet->cell)};
}

static uint8_t fog_at(const struct sheet *sheet, const struct sweep_line *line, int i, int j)
{
    const float ax = line->from_x - sheet->min_x;
    const float az = line->from_z - sheet->min_z;
    const float bx = line->to_x - sheet->min_x;
    const float bz = line->to_z - sheet->min_z;
    const float cx = ((float)i + 0.5F) * sheet->cell;
    const float cz = ((float)j + 0.5F) * sheet->cell;
    const float px = cx - ax;
    const float pz = cz - az;
    const float from_start = px * px + pz * pz;
    const float from_end = (cx - bx) * (cx - bx) + (cz - bz) * (cz - bz);
    float squared = MIN_OF(from_start, from_end);

    const float length = sqrtf((bx - ax) * (bx - ax) + (bz - az) * (bz - az));
    if (length >= 0.0001F) {
        const float ux = (bx - ax) / length;
        const float uz = (bz - az) / length;
        const float along = px * ux + pz * uz;
        const float across = px * uz - pz * ux;
        squared = along > 0 && along < length ? MIN_OF(squared, across * across) : squared;
    }
    const float solid = line->radius * 0.65F;
    const float share = (sqrtf(squared) - solid) / (line->radius - solid);
    return share >= 1 ? 255 : share <= 0 ? 0 : (uint8_t)lrintf(share * 255);
}

bool dense_reveal(const struct sheet *sheet, const struct sweep_line *line, const bool *seen,
                  uint8_t *cells)
{
    const struct square least = dense_square(sheet, fminf(line->from_x, line->to_x) - line->radius,
                                             fminf(line->from_z, line->to_z) - line->radius);
    const struct square most = dense_square(sheet, fmaxf(line->from_x, line->to_x) + line->radius,
                                            fmaxf(line->from_z, line->to_z) + line->radius);
    bool has_fallen = false;
    for (int j = MAX_OF(least.z, 0); j <= most.z && j < sheet->cells_z; j++) {
        for (int i = MAX_OF(least.x, 0); i <= most.x && i < sheet->cells_x; i++) {
            const int index = j * sheet->cells_x + i;
            const uint8_t fog = seen == NULL || seen[index] ? fog_at(sheet, line, i, j) : 255;
            has_fallen |= fog < cells[index];
            cells[index] = MIN_OF(cells[index], fog);
        }
    }
    return has_fallen;
}

bool plot_holds(const struct plot *plot, float x, float z)
{
    const float dx = x - plot->x;
    const float dz = z - plot->z;
    switch (plot->shape) {
    case PLOT_DISC:
        return dx * dx + dz * dz <= plot->size * plot->size;
    case PLOT_RECT:
        return dx >= 0 && dx < plot->size && dz >= 0 && dz < plot->size;
    default:
        return true;
    }
}

bool plot_holds_cell(const struct plot *plot, const struct sheet *sheet, int index)
{
    const div_t at = div(index, sheet->cells_x);
    return at.quot < sheet->cells_z &&
           plot_holds(plot, sheet->min_x + ((float)at.rem + 0.5F) * sheet->cell,
                      sheet->min_z + ((float)at.quot + 0.5F) * sheet->cell);
}

struct square dense_find_door(int door)
{
    int z = 0;
    while (strchr(crypt_plan[z], 'a' + door) == NULL) {
        z++;
    }
    return (struct square){(int)strcspn(crypt_plan[z], door_ids[door]), z};
}

static bool is_solid(unsigned open_doors, int x, int z)
{
    const char mark = crypt_plan[z][x];
    return mark == '#' || (mark != '.' && (open_doors >> (mark - 'a') & 1) == 0);
}

bool dense_is_way_clear(unsigned open_doors, struct square from, struct square to)
{
    const int dx = to.x - from.x;
    const int dz = to.z - from.z;
    for (int z = MIN_OF(from.z, to.z); z <= MAX_OF(from.z, to.z); z++) {
        for (int x = MIN_OF(from.x, to.x); x <= MAX_OF(from.x, to.x); x++) {
            if (is_solid(open_doors, x, z) &&
                2 * abs(dx * (z - from.z) - dz * (x - from.x)) <= abs(dx) + abs(dz)) {
                return false;
            }
        }
    }
    return true;
}

static bool sees(unsigned doors, struct square eye, struct square at)
{
    const int near_x = at.x + (eye.x > at.x) - (eye.x < at.x);
    const int near_z = at.z + (eye.z > at.z) - (eye.z < at.z);
    if (near_x == at.x && near_z == at.z) {
        return true;
    }
    if (!is_solid(doors, at.x, at.z)) {
        return dense_is_way_clear(doors, eye, at);
    }
    const bool is_corner = is_solid(doors, near_x, at.z) && is_solid(doors, at.x, near_z);
    return dense_is_way_clear(doors, eye, (struct square){near_x, at.z}) ||
           dense_is_way_clear(doors, eye, (struct square){at.x, near_z}) ||
           (is_corner && dense_is_way_clear(doors, eye, (struct square){near_x, near_z}));
}

void dense_look(unsigned open_doors, const struct sweep_line *line, bool skips_first, bool *seen)
{
    const struct sheet *sheet = &sheets[CRYPT_SHEET];
    const struct square from = dense_square(sheet, line->from_x, line->from_z);
    const struct square to = dense_square(sheet, line->to_x, line->to_z);
    const int gaps = MAX_OF(abs(to.x - from.x), abs(to.z - from.z));
    const double parts = MAX_OF(gaps, 1);

    /* Far enough for any cell of the stroke to be within reach of the nearest eye. */
    const double half_gap = hypot(to.x - from.x, to.z - from.z) / (2 * parts);
    const double reach = hypot(line->radius / sheet->cell, half_gap) + 2;
    for (int gap = skips_first && gaps > 0; gap <= gaps; gap++) {
        const struct square eye = {from.x + (int)floor((to.x - from.x) * gap / parts + 0.5),
                                   from.z + (int)floor((to.z - from.z) * gap / parts + 0.5)};
        for (int i = 0; i < CRYPT_X * CRYPT_Z; i++) {
            const struct square at = {i % CRYPT_X, i / CRYPT_X};
            const int squared = (at.x - eye.x) * (at.x - eye.x) + (at.z - eye.z) * (at.z - eye.z);
            seen[i] = seen[i] || (squared <= reach * reach && sees(open_doors, eye, at));
        }
    }
}
