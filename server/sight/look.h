/* What the stages of field_look share. Nothing else needs it. */
#ifndef FOG_SIGHT_LOOK_H
#define FOG_SIGHT_LOOK_H

#include "grid/bit_row.h"
#include "sight/field.h"

/* Columns of the set that is being filled in. Both ends are included. */
struct columns {
    int32_t first;
    int32_t last;
};

/* The rows on one side of the eye's. */
struct half {
    int32_t step; /* Along Z: 1 or -1. */
    int32_t rows;
};

struct look {
    struct cell_set *seen;
    const struct walls *walls;
    struct cell eye;
    int32_t eye_column;
    struct columns reach[FIELD_MOST_REACH_CELLS + 1]; /* By a row's distance from the eye's. */
};

/* Adds the open cells that are in sight, and cuts each half down to the rows that may have any. */
void shadows_cast(const struct look *look, struct half halves[2]);

/* Given those, adds the solid cells that are seen in the halves and the eye's row. */
void faces_add(const struct look *look, const struct half halves[2]);

/* Takes away the cells that the terrain hides. */
void horizon_hide(struct cell_set *seen, const struct surroundings *surroundings, struct eye eye);

static inline uint32_t look_z(const struct look *look, struct half half, int32_t depth)
{
    return look->eye.z + (uint32_t)(half.step * depth);
}

/* The 64 pieces from a column on, given a row of walls, whose spare word saves a check. */
static inline uint64_t look_read(const struct look *look, const uint64_t *row, int32_t column)
{
    const uint32_t x = look->seen->rect.x + (uint32_t)column;
    return row[x / 64] >> x % 64 | row[x / 64 + 1] << 1 << (63 - x % 64);
}

/* Adds the columns, if there are any, to a row of the set. */
static inline void look_fill(uint64_t *row, struct columns columns)
{
    if (columns.first <= columns.last) {
        bit_row_fill(row, (uint32_t)columns.first, (uint32_t)columns.last + 1, true);
    }
}

static inline int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t greatest(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

#endif
