/* Which cells terrain hides. A cell's horizon is the steepest rise a ring on the way to it. */
#include <math.h>

#include "sight/fan.h"
#include "sight/look.h"

/* Both keep every product finite, whatever height an eye claims. */
static const float NO_HORIZON = -1e30F;
static const float MOST_LIFT_METRES = 1e9F;

/* Heights are taken from the ground under the eye, so that high country loses no precision. */
struct viewpoint {
    const struct terrain *terrain;
    int32_t level;
    float lift;   /* Of the eye. */
    float target; /* Of what is looked at. */
};

static const uint16_t *level_of(const struct terrain *terrain, struct cell cell)
{
    return &terrain->levels[cell.x + (size_t)cell.z * terrain->cells_x];
}

static void hide_in_ring(struct cell_set *seen, struct viewpoint from, struct fan *fan)
{
    const struct cell first = fan_cell(fan, 0);
    const uint16_t *levels = level_of(from.terrain, first);
    const ptrdiff_t level_step =
        fan->sideways.x + fan->sideways.z * (ptrdiff_t)from.terrain->cells_x;
    const ptrdiff_t row_bits = (ptrdiff_t)seen->row_words * 64;
    const ptrdiff_t first_bit = first.x - seen->rect.x + (first.z - seen->rect.z) * row_bits;
    const ptrdiff_t bit_step = fan->sideways.x + fan->sideways.z * row_bits;
    const float level_size = from.terrain->level_size;
    const float per_ring = 1 / (float)fan->ring;
    float *horizons = fan_numbers(fan);
    uint64_t *words = seen->words.items;

    for (ptrdiff_t aside = 0; aside < fan->width; aside++) {
        const float rise =
            (float)(levels[aside * level_step] - from.level) * level_size - from.lift;
        const float slope = rise * per_ring;
        const float horizon = horizons[aside];
        const uint64_t is_hidden = (rise + from.target) * per_ring < horizon;
        const size_t bit = (size_t)(first_bit + aside * bit_step);
        words[bit / 64] &= ~(is_hidden << bit % 64);
        horizons[aside] = slope > horizon ? slope : horizon;
    }
}

void horizon_hide(struct cell_set *seen, const struct surroundings *surroundings, struct eye eye)
{
    /* One level's grace at each end, so that the steps of a rounded slope cast no shadows. */
    const struct terrain *terrain = surroundings->terrain;
    const float lift = fmaxf(eye.y - terrain_height(terrain, eye.cell), terrain->level_size);
    const struct viewpoint from = {
        .terrain = terrain,
        .level = *level_of(terrain, eye.cell),
        .lift = fminf(lift, MOST_LIFT_METRES),
        .target = surroundings->target_height + terrain->level_size,
    };
    struct fan fan;
    for (int octant = 0; octant < FAN_OCTANTS; octant++) {
        fan_open(&fan, seen->rect, eye, octant, NO_HORIZON);
        while (fan_advance(&fan)) {
            hide_in_ring(seen, from, &fan);
        }
    }
}
