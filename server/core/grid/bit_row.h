/* Rows of bits, in which bit n is bit n % 64 of word n / 64. A range is `first` up to `end`. */
#ifndef FOG_GRID_BIT_ROW_H
#define FOG_GRID_BIT_ROW_H

#include <stdbool.h>
#include <stdint.h>

static inline uint32_t bit_row_words(uint32_t bits)
{
    return (bits + 63) / 64;
}

/* The part of a range that is in one of the words that it touches. */
static inline uint64_t bit_row_mask(uint32_t word, uint32_t first, uint32_t end)
{
    const uint64_t from = word == first / 64 ? UINT64_MAX << first % 64 : UINT64_MAX;
    return word == end / 64 ? from & ~(UINT64_MAX << end % 64) : from;
}

static inline void bit_row_fill(uint64_t *row, uint32_t first, uint32_t end, bool value)
{
    for (uint32_t word = first / 64; word * 64 < end; word++) {
        const uint64_t mask = bit_row_mask(word, first, end);
        row[word] = value ? row[word] | mask : row[word] & ~mask;
    }
}

/* The first bit of the range that has this value, or else `end`. */
static inline uint32_t bit_row_find(const uint64_t *row, uint32_t first, uint32_t end, bool value)
{
    for (uint32_t word = first / 64; word * 64 < end; word++) {
        const uint64_t found = (value ? row[word] : ~row[word]) & bit_row_mask(word, first, end);
        if (found != 0) {
            return word * 64 + (uint32_t)__builtin_ctzll(found);
        }
    }
    return end;
}

/* The 64 bits from `first` on. Those before or after the row's words are 0. */
static inline uint64_t bit_row_window(const uint64_t *row, uint32_t words, int64_t first)
{
    if (first < 0) {
        return first > -64 && words > 0 ? row[0] << -first : 0;
    }
    const uint64_t word = (uint64_t)first / 64;
    const uint64_t shift = (uint64_t)first % 64;
    const uint64_t low = word < words ? row[word] : 0;
    const uint64_t high = word + 1 < words ? row[word + 1] : 0;
    return low >> shift | high << 1 << (63 - shift);
}

#endif
