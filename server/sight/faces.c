/* Which solid cells are seen: those next outward from the open cells in sight, 64 at a time. */
#include "sight/look.h"

enum {
    MOST_WORDS = (2 * FIELD_MOST_REACH_CELLS + 1 + 63) / 64
};

/* Bits over the set's columns, from words[1], with a word of zeros at each end. */
struct bits {
    uint64_t words[MOST_WORDS + 2];
};

/* What one row hands to the next. */
struct row {
    struct bits open;  /* And in sight. */
    struct bits faces; /* Seen from a side neighbour. */
};

/* The columns to each side of the eye's. */
struct sides {
    struct bits left;
    struct bits right;
};

#define INLINE static inline __attribute__((always_inline))

/* The columns whose neighbour towards the eye is set, and is not behind one of the thin walls. */
INLINE uint64_t outward(const struct sides *sides, const struct bits *bits, uint32_t i,
                        uint64_t thin_left, uint64_t thin_right)
{
    const uint64_t *words = bits->words;
    return ((words[i] << 1 | words[i - 1] >> 63) & sides->right.words[i] & ~thin_left) |
           ((words[i] >> 1 | words[i + 1] << 63) & sides->left.words[i] & ~thin_right);
}

/* Those of the columns that are in the word which starts at `start`. */
INLINE uint64_t columns_in_word(struct columns columns, int32_t start)
{
    const int64_t first = greatest(columns.first - start, 0);
    const int64_t last = least(columns.last - start, 63);
    return first <= last ? UINT64_MAX << first & UINT64_MAX >> (63 - last) : 0;
}

/* `row` comes in as the one before, towards the eye, and goes out as this one. */
INLINE void add_row(const struct look *look, const struct sides *sides, struct half half,
                    int32_t depth, struct row *row, uint32_t words)
{
    const struct walls *walls = look->walls;
    const uint32_t z = look_z(look, half, depth);
    uint64_t *seen = cell_set_row(look->seen, z);
    struct bits open;
    struct bits flanks; /* Faces that are seen from the row before. */
    struct bits corners;
    open.words[0] = open.words[words + 1] = flanks.words[0] = flanks.words[words + 1] = 0;
    for (uint32_t i = 1; i <= words; i++) {
        open.words[i] = seen[i - 1];
    }
    for (uint32_t i = 1; i <= words; i++) {
        const int32_t start = 64 * ((int32_t)i - 1);
        const uint64_t solid = look_read(look, walls_row(walls, WALL_SOLID, z), start) &
                               columns_in_word(look->reach[depth], start);
        uint64_t thin_left = 0;
        uint64_t thin_right = 0;
        uint64_t thin_near = 0;
        if (walls->has_thin) {
            const uint64_t *thin = walls_row(walls, WALL_LOW_X, z);
            const uint32_t past = look->seen->rect.x + (uint32_t)start + 64;
            thin_left = look_read(look, thin, start);
            thin_right = thin_left >> 1 | thin[past / 64] >> past % 64 << 63;
            thin_near = look_read(look, walls_row(walls, WALL_LOW_Z, z + (half.step < 0)), start);
        }
        const uint64_t faces = solid & (outward(sides, &open, i, thin_left, thin_right) |
                                        (row->open.words[i] & ~thin_near));
        flanks.words[i] = faces & row->open.words[i];
        corners.words[i] = solid & row->faces.words[i];
        row->faces.words[i] = faces;
        row->open.words[i] = open.words[i];
    }
    for (uint32_t i = 1; i <= words; i++) {
        seen[i - 1] |= row->faces.words[i] | (corners.words[i] & outward(sides, &flanks, i, 0, 0));
    }
}

INLINE void add_rows(const struct look *look, const struct half halves[2], uint32_t words)
{
    struct sides sides;
    struct row middle;
    for (uint32_t i = 1; i <= words; i++) {
        const int32_t start = 64 * ((int32_t)i - 1);
        sides.left.words[i] = columns_in_word((struct columns){0, look->eye_column - 1}, start);
        sides.right.words[i] =
            columns_in_word((struct columns){look->eye_column + 1, INT32_MAX}, start);
        middle.open.words[i] = middle.faces.words[i] = 0;
    }
    add_row(look, &sides, halves[1], 0, &middle, words);
    for (int i = 0; i < 2; i++) {
        struct row row = middle;
        for (int32_t depth = 1; depth <= halves[i].rows; depth++) {
            add_row(look, &sides, halves[i], depth, &row, words);
        }
    }
}

void faces_add(const struct look *look, const struct half halves[2])
{
    /* Most reaches are under 32 cells, and with a constant count their rows stay in registers. */
    if (look->seen->rect.width <= 64) {
        add_rows(look, halves, 1);
    } else {
        add_rows(look, halves, (look->seen->rect.width + 63) / 64);
    }
}
