#include "engine/record_cells.h"

#include "engine/record_tags.h"

/* Each run is its length and then the gap before it, so that a length of 0 can end them. */
void record_pack_cells(struct buffer *out, const struct cell_set *cells)
{
    const struct cell_rect rect = cells->rect;
    uint64_t end = 0;
    for (uint32_t row = 0; rect.width > 0 && row < rect.depth; row++) {
        uint8_t *const start = buffer_reserve(out, (rect.width / 2 + 1) * 2 * MOST_NUMBER_BYTES);
        uint8_t *at = start;
        const uint64_t *words = cell_set_row(cells, rect.z + row);
        uint64_t first = 0;
        bool is_inside = false;
        for (uint32_t w = 0; start != NULL && w <= cells->row_words; w++) {
            const uint64_t word = w < cells->row_words ? words[w] : 0;
            for (uint64_t edges = word ^ (word << 1 | is_inside); edges != 0; edges &= edges - 1) {
                const uint64_t index =
                    (uint64_t)row * rect.width + w * 64 + (uint64_t)__builtin_ctzll(edges);
                if ((is_inside = !is_inside)) {
                    first = index;
                } else {
                    at = record_put_number(record_put_number(at, index - first), first - end);
                    end = index;
                }
            }
        }
        if (start != NULL) {
            buffer_advance(out, (size_t)(at - start));
        }
    }
    buffer_append(out, &(uint8_t){0}, 1);
}

bool record_unpack_cells(struct bytes *rest, struct cell_rect rect, struct cell_set *cells)
{
    const uint64_t size = (uint64_t)rect.width * rect.depth;
    uint64_t count;
    uint64_t gap;
    for (uint64_t at = 0; record_take_number(rest, &count); at += count) {
        if (count == 0) {
            return true;
        }
        if (!record_take_number(rest, &gap) || gap >= size - at ||
            count > rect.width - (at + gap) % rect.width) {
            return false;
        }
        at += gap;
        if (cells != NULL) {
            const struct cell first = {rect.x + (uint32_t)(at % rect.width),
                                       rect.z + (uint32_t)(at / rect.width)};
            cell_set_add_run(cells, first, (uint32_t)count);
        }
    }
    return false;
}
