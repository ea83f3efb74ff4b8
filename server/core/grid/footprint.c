#include "grid/footprint.h"

#include <stdlib.h>
#include <string.h>

#include "grid/sparse.h"

/* A stroke's shape in cells, shifted so that the centre of cell i is at i. */
struct outline {
    double low_x; /* The end with the lesser z. */
    double low_z;
    double high_z;
    double slope; /* Of x against z. */
    double reach;
    double left; /* The least and greatest x of the segment. */
    double right;
    double last_x;

    /* Cells for which x * ahead_x + z * ahead_z is below `ahead` cannot change. */
    double ahead_x;
    double ahead_z;
    double ahead;
};

/* Columns of patches. Empty if `first` is the greater. */
struct span {
    int32_t first;
    int32_t last;
};

static const struct span EMPTY_SPAN = {INT32_MAX, -1};

static double clamp(double value, double low, double high)
{
    value = value > low ? value : low;
    return value < high ? value : high;
}

static struct outline outline_of(const struct brush *brush, bool start_is_drawn)
{
    const double scale = 1.0 / brush->cell_size;
    const double from_x = brush->from_x * scale - 0.5;
    const double from_z = brush->from_z * scale - 0.5;
    const double to_x = brush->to_x * scale - 0.5;
    const double to_z = brush->to_z * scale - 0.5;
    struct outline outline = {
        .low_x = from_z < to_z ? from_x : to_x,
        .low_z = MIN_OF(from_z, to_z),
        .high_z = MAX_OF(from_z, to_z),
        .slope = from_z == to_z ? 0 : (to_x - from_x) / (to_z - from_z),
        .reach = ((double)brush->radius + brush->slack) * scale,
        .left = MIN_OF(from_x, to_x),
        .right = MAX_OF(from_x, to_x),
        .last_x = brush->geometry->cells_x - 1,
        .ahead_x = 1,
        .ahead = -HUGE_VAL,
    };
    if (start_is_drawn && brush->length > 0) {
        /* This far behind the start, no rounding can make the second end seem the nearer. */
        const double behind =
            brush->slack + 0x1p-20 * brush->radius * brush->radius / brush->length;
        outline.ahead_x = brush->unit_x == 0 ? 1e-30 : brush->unit_x;
        outline.ahead_z = brush->unit_z;
        outline.ahead = from_x * outline.ahead_x + from_z * outline.ahead_z - behind * scale;
    }
    return outline;
}

/* The patches that hold a whole number from `low` to `high`, among cells 0 to `last`. */
static struct span span_between(double low, double high, double last)
{
    const int32_t first_cell = (int32_t)(clamp(low, 0, last + 1) + (1 - 0x1p-20));
    const int32_t last_cell = (int32_t)(clamp(high, -1, last) + 1) - 1;
    return first_cell > last_cell ? EMPTY_SPAN
                                  : (struct span){first_cell / PATCH_SIDE, last_cell / PATCH_SIDE};
}

static struct span span_of_row(const struct outline *outline, int32_t row)
{
    const double low_z = row * PATCH_SIDE;
    const double high_z = low_z + (PATCH_SIDE - 1);
    const double gap =
        clamp(MAX_OF(low_z - outline->high_z, outline->low_z - high_z), 0, outline->reach);
    const double half_width = sqrt(outline->reach * outline->reach - gap * gap);

    /* Of a long stroke, only a part is within reach of this row. */
    double left = outline->left;
    double right = outline->right;
    if (outline->high_z - outline->low_z > PATCH_SIDE) {
        const double a =
            outline->low_x + (low_z - outline->reach - outline->low_z) * outline->slope;
        const double b =
            outline->low_x + (high_z + outline->reach - outline->low_z) * outline->slope;
        left = clamp(MIN_OF(a, b), outline->left, outline->right);
        right = clamp(MAX_OF(a, b), outline->left, outline->right);
    }

    const double most_ahead = MAX_OF(low_z * outline->ahead_z, high_z * outline->ahead_z);
    const double cut = (outline->ahead - most_ahead) / outline->ahead_x;
    const double open_side = copysign(HUGE_VAL, outline->ahead_x);
    return span_between(MAX_OF(left - half_width, MIN_OF(cut, open_side)),
                        MIN_OF(right + half_width, MAX_OF(cut, open_side)), outline->last_x);
}

static bool add_block(struct footprint *footprint, uint32_t number, uint64_t patches)
{
    if (footprint->count == footprint->capacity) {
        struct footprint_block *blocks = malloc(2 * footprint->capacity * sizeof *blocks);
        if (blocks == NULL) {
            return false;
        }
        memcpy(blocks, footprint->blocks, footprint->count * sizeof *blocks);
        footprint_free(footprint);
        footprint->blocks = blocks;
        footprint->capacity *= 2;
    }
    footprint->blocks[footprint->count] = (struct footprint_block){number, patches, 0};
    footprint->count += patches != 0;
    return true;
}

/* `rows` of patches, which all lie in one row of blocks. */
static bool trace_block_row(struct footprint *footprint, const struct outline *outline,
                            struct span rows)
{
    struct span spans[BLOCK_SIDE_PATCHES];
    struct span all = EMPTY_SPAN;
    for (int32_t row = rows.first; row <= rows.last; row++) {
        const struct span span = spans[row - rows.first] = span_of_row(outline, row);
        all = (struct span){MIN_OF(all.first, span.first), MAX_OF(all.last, span.last)};
    }
    for (int32_t column = all.first - all.first % BLOCK_SIDE_PATCHES; column <= all.last;
         column += BLOCK_SIDE_PATCHES) {
        uint64_t patches = 0;
        for (int32_t row = rows.first; row <= rows.last; row++) {
            const struct span span = spans[row - rows.first];
            const int32_t before = MIN_OF(MAX_OF(span.first - column, 0), BLOCK_SIDE_PATCHES);
            const int32_t after = MIN_OF(MAX_OF(column + 7 - span.last, 0), BLOCK_SIDE_PATCHES);
            patches |= (uint64_t)((0xffU << before) & (0xffU >> after)) << (row % 8 * 8);
        }
        const struct cell cell = {(uint32_t)column * PATCH_SIDE, (uint32_t)rows.first * PATCH_SIDE};
        if (!add_block(footprint, block_number(cell), patches)) {
            return false;
        }
    }
    return true;
}

static bool trace_bounds(struct footprint *footprint, struct cell_rect rect)
{
    for (uint32_t z = rect.z - rect.z % BLOCK_SIDE; z < rect.z + rect.depth; z += BLOCK_SIDE) {
        for (uint32_t x = rect.x - rect.x % BLOCK_SIDE; x < rect.x + rect.width; x += BLOCK_SIDE) {
            const struct cell origin = {x, z};
            if (!add_block(footprint, block_number(origin), patches_in_rect(origin, rect))) {
                return false;
            }
        }
    }
    return true;
}

bool footprint_trace(struct footprint *footprint, const struct brush *brush, bool start_is_drawn)
{
    footprint->blocks = footprint->few;
    footprint->count = 0;
    footprint->capacity = COUNT_OF(footprint->few);
    if (!brush->precise || brush->radius <= 0) {
        return trace_bounds(footprint, brush_bounds(brush));
    }
    const struct outline outline = outline_of(brush, start_is_drawn);
    struct span rows = span_between(outline.low_z - outline.reach, outline.high_z + outline.reach,
                                    brush->geometry->cells_z - 1);
    while (rows.first <= rows.last) {
        const struct span part = {rows.first,
                                  MIN_OF(rows.last, rows.first | (BLOCK_SIDE_PATCHES - 1))};
        if (!trace_block_row(footprint, &outline, part)) {
            return false;
        }
        rows.first = part.last + 1;
    }
    return true;
}

void footprint_free(struct footprint *footprint)
{
    if (footprint->blocks != footprint->few) {
        free(footprint->blocks);
    }
}
