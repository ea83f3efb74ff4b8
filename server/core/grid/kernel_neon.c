/* brush_value for half a row of a patch at a time. Every 64-bit ARM processor can run it. */
#include "grid/paint.h"

#ifdef FOG_NEON_KERNEL

#include <arm_neon.h>

enum {
    LANES = 4
};

/* The products that depend on one axis only, for four columns or four rows. */
struct axis {
    float32x4_t from_squared;
    float32x4_t to_squared;
    float32x4_t along;
    float32x4_t across;
};

static inline struct axis measure_axis(const struct brush *brush, uint32_t first, float from,
                                       float to, float along, float across)
{
    const float32x4_t halves = {0.5F, 1.5F, 2.5F, 3.5F};
    const float32x4_t centres = (halves + (float)first) * brush->cell_size;
    const float32x4_t from_delta = centres - from;
    const float32x4_t to_delta = centres - to;
    return (struct axis){from_delta * from_delta, to_delta * to_delta, from_delta * along,
                         from_delta * across};
}

/* Narrowing saturates, which clamps at 0 here and at 255 later. */
static inline uint16x4_t half_row(const struct brush *brush, const struct axis *x,
                                  const struct axis *z, int row)
{
    const float32x4_t ends =
        vminq_f32(x->from_squared + z->from_squared[row], x->to_squared + z->to_squared[row]);
    const float32x4_t along = x->along + z->along[row];
    const float32x4_t across = x->across - z->across[row];
    const uint32x4_t beside = vcgtzq_f32(along) & vcltq_f32(along, vdupq_n_f32(brush->length));
    const float32x4_t squared = vbslq_f32(beside, vminq_f32(across * across, ends), ends);
    const float32x4_t fraction = (vsqrtq_f32(squared) - brush->solid) / brush->band;
    return vqmovun_s32(vcvtnq_s32_f32(fraction * (float)CELL_UNEXPLORED));
}

static inline uint8x8_t row_values(const struct brush *brush, const struct axis x[2],
                                   const struct axis *z, int row)
{
    return vqmovn_u16(vcombine_u16(half_row(brush, &x[0], z, row), half_row(brush, &x[1], z, row)));
}

static struct painted paint_neon(const struct brush *restrict brush,
                                 const struct canvas *restrict canvas)
{
    struct painted painted = {0};
    PATCHES_EACH (at, canvas->wanted) {
        const struct cell origin = patch_origin(canvas->origin, at);
        struct axis x[2];
        struct axis z[2];
        for (uint32_t half = 0; half < 2; half++) {
            x[half] = measure_axis(brush, origin.x + half * LANES, brush->from_x, brush->to_x,
                                   brush->unit_x, brush->unit_z);
            z[half] = measure_axis(brush, origin.z + half * LANES, brush->from_z, brush->to_z,
                                   brush->unit_z, brush->unit_x);
        }
        uint8_t *cells = canvas->patches[canvas->slots[at]].cells;
        uint16x8_t fall = vdupq_n_u16(0);
        uint8x16_t left = vdupq_n_u8(0);
#pragma GCC unroll 4
        for (int row = 0; row < PATCH_SIDE; row += 2, cells += 2 * PATCH_SIDE) {
            const uint8x16_t before = vld1q_u8(cells);
            const uint8x16_t after = vminq_u8(
                before, vcombine_u8(row_values(brush, x, &z[row / LANES], row % LANES),
                                    row_values(brush, x, &z[row / LANES], row % LANES + 1)));
            vst1q_u8(cells, after);
            fall = vpadalq_u8(fall, before - after);
            left |= after;
        }
        const uint32_t gained = vaddlvq_u16(fall);
        painted.coverage_gained += gained;
        painted.changed |= (uint64_t)(gained != 0) << at;
        painted.clear |= (uint64_t)(vmaxvq_u8(left) == 0) << at;
    }
    return painted;
}

static bool has_neon(void)
{
    return true;
}

const struct kernel kernel_neon = {"neon", has_neon, paint_neon};

#endif
