#include "grid/footprint.h"

#include <stdlib.h>

#include "grid/sparse.h"

/*
 * A stroke's shape in cells, shifted so that the centre of cell i is at i. It is widened by twice
 * the brush's slack: once for the kernel's rounding and once for this file's.
 */
struct outline {
    float left; /* The box around the segment. */
    float right;
    float low;
    float high;
    float low_x; /* Where the segment is at `low`. */
    float slope; /* Of x against z. */
    float reach;

    /* Cells for which x * ahead_x + z * ahead_z is below `ahead` cannot change. */
    float ahead_x;
    float ahead_z;
    float ahead;
};

static inline float lesser(float a, float b)
{
    return a < b ? a : b;
}

static inline float greater(float a, float b)
{
    return a > b ? a : b;
}

static inline float clamp(float value, float low, float high)
{
    return lesser(greater(value, low), high);
}

static struct outline outline_of(const struct brush *brush, bool start_is_drawn)
{
    const float scale = 1 / brush->cell_size;
    const float from_x = brush->from_x * scale - 0.5F;
    const float from_z = brush->from_z * scale - 0.5F;
    const float to_x = brush->to_x * scale - 0.5F;
    const float to_z = brush->to_z * scale - 0.5F;
    const float rise = copysignf(greater(fabsf(to_z - from_z), 1e-7F), to_z - from_z);
    const float ends_x[] = {from_x, to_x};
    struct outline outline = {
        .left = lesser(from_x, to_x),
        .right = greater(from_x, to_x),
        .low = lesser(from_z, to_z),
        .high = greater(from_z, to_z),
        .low_x = ends_x[rise < 0],
        .slope = (to_x - from_x) / rise,
        .reach = (brush->radius + 2 * brush->slack) * scale,
        .ahead_x = 1,
        .ahead = -FLT_MAX,
    };
    if (start_is_drawn && brush->length > 0) {
        /* This far behind the start, no rounding can make the second end seem the nearer. */
        const float behind =
            2 * brush->slack + 0x1p-20F * brush->radius * brush->radius / brush->length;
        outline.ahead_x = copysignf(greater(fabsf(brush->unit_x), 1e-20F), brush->unit_x);
        outline.ahead_z = brush->unit_z;
        outline.ahead = from_x * outline.ahead_x + from_z * outline.ahead_z - behind * scale;
    }
    return outline;
}

/*
 * The patches within the outline, among the 8 by 8 that begin at any patch's first cell. The first
 * loop has no branches, so that the compiler does its rows side by side.
 */
static uint64_t trace_window(const struct outline *outline, struct cell origin)
{
    const struct outline o = *outline;
    const float open_side = copysignf(FLT_MAX, o.ahead_x);
    int32_t firsts[BLOCK_SIDE_PATCHES];
    int32_t ends[BLOCK_SIDE_PATCHES];
    for (int32_t row = 0; row < BLOCK_SIDE_PATCHES; row++) {
        const float low = (float)((int32_t)origin.z + row * PATCH_SIDE);
        const float high = low + (PATCH_SIDE - 1);
        const float gap = greater(low, o.low) - lesser(high, o.high);
        const float outside = (gap + fabsf(gap)) / 2;
        const float half_width = sqrtf(fabsf(o.reach * o.reach - outside * outside));

        /* Of a long stroke, only a part is within reach of this row. */
        const float a = o.low_x + (low - o.reach - o.low) * o.slope;
        const float b = o.low_x + (high + o.reach - o.low) * o.slope;
        const float cut = (o.ahead - greater(low * o.ahead_z, high * o.ahead_z)) / o.ahead_x;
        const float left =
            greater(greater(lesser(a, b), o.left) - half_width, lesser(cut, open_side));
        const float right =
            lesser(lesser(greater(a, b), o.right) + half_width, greater(cut, open_side));

        const float first_x = (float)(int32_t)origin.x;
        firsts[row] =
            (int32_t)(clamp(left + 1, first_x, first_x + BLOCK_SIDE) - first_x) / PATCH_SIDE;
        ends[row] = (int32_t)(clamp(right + PATCH_SIDE, first_x, first_x + BLOCK_SIDE) - first_x) /
                    PATCH_SIDE;
        ends[row] &= -(gap <= o.reach);
    }
    uint64_t patches = 0;
#pragma GCC unroll 8
    for (int32_t row = 0; row < BLOCK_SIDE_PATCHES; row++) {
        patches |= (uint64_t)((0xffU << firsts[row]) & ~(0xffU << ends[row]) & 0xffU) << (8 * row);
    }
    return patches;
}

/* Along one axis: the number of cells from `low` to `high` on the grid, and the first of them. */
static uint32_t cells_between(float low, float high, uint32_t cells, uint32_t *first)
{
    *first = (uint32_t)clamp(low + 1, 0, (float)cells);
    const uint32_t end = (uint32_t)clamp(high + 1, 0, (float)cells);
    return end > *first ? end - *first : 0;
}

static struct cell_rect outline_bounds(const struct outline *o, const struct geometry *geometry)
{
    struct cell_rect rect;
    rect.width = cells_between(o->left - o->reach, o->right + o->reach, geometry->cells_x, &rect.x);
    rect.depth = cells_between(o->low - o->reach, o->high + o->reach, geometry->cells_z, &rect.z);
    return rect;
}

/* There must be room for it. */
static void add_block(struct footprint *footprint, uint32_t number, uint64_t patches)
{
    footprint->blocks[footprint->count] = (struct footprint_block){number, patches, 0};
    footprint->count += patches != 0;
}

/* The usual stroke fits one window, which is then shared among the four blocks under it. */
static void trace_small(struct footprint *footprint, const struct outline *outline,
                        struct cell_rect bounds)
{
    const struct cell origin = {bounds.x - bounds.x % PATCH_SIDE, bounds.z - bounds.z % PATCH_SIDE};
    const uint64_t window = trace_window(outline, origin) & patches_in_rect(origin, bounds);
    const uint32_t column = origin.x % BLOCK_SIDE / PATCH_SIDE;
    const uint32_t row = origin.z % BLOCK_SIDE / PATCH_SIDE;
    const uint64_t stays = patches_in_row(0, 7 - column) * PATCHES_IN_FIRST_COLUMN;
    const uint64_t halves[] = {(window & stays) << column, (window & ~stays) >> (8 - column)};
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t number = block_number(origin) + i;
        add_block(footprint, number, halves[i] << (8 * row));
        add_block(footprint, number + BLOCK_NUMBERS_A_ROW, halves[i] >> (8 * (7 - row)) >> 8);
    }
}

/* With no outline, takes every patch within the bounds. */
static bool trace_large(struct footprint *footprint, const struct outline *outline,
                        struct cell_rect bounds)
{
    const size_t most = (size_t)(bounds.width / BLOCK_SIDE + 2) * (bounds.depth / BLOCK_SIDE + 2);
    footprint->blocks = malloc(most * sizeof *footprint->blocks);
    if (footprint->blocks == NULL) {
        return false;
    }
    const struct cell end = {bounds.x + bounds.width, bounds.z + bounds.depth};
    for (uint32_t z = bounds.z - bounds.z % BLOCK_SIDE; z < end.z; z += BLOCK_SIDE) {
        for (uint32_t x = bounds.x - bounds.x % BLOCK_SIDE; x < end.x; x += BLOCK_SIDE) {
            const struct cell origin = {x, z};
            const uint64_t within = outline == NULL ? UINT64_MAX : trace_window(outline, origin);
            add_block(footprint, block_number(origin), within & patches_in_rect(origin, bounds));
        }
    }
    return true;
}

bool footprint_trace(struct footprint *footprint, const struct brush *brush, bool start_is_drawn)
{
    footprint->blocks = footprint->few;
    footprint->count = 0;
    if (!brush->precise || brush->radius <= 0) {
        return trace_large(footprint, NULL, brush_bounds(brush));
    }
    const struct outline outline = outline_of(brush, start_is_drawn);
    const struct cell_rect bounds = outline_bounds(&outline, brush->geometry);
    if (bounds.width == 0 || bounds.depth == 0) {
        return true;
    }
    if (MAX_OF(bounds.width, bounds.depth) > BLOCK_SIDE - PATCH_SIDE) {
        return trace_large(footprint, &outline, bounds);
    }
    trace_small(footprint, &outline, bounds);
    return true;
}

void footprint_free(struct footprint *footprint)
{
    if (footprint->blocks != footprint->few) {
        free(footprint->blocks);
    }
}
