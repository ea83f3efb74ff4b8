/*
 * brush_value for a quarter of a patch at a time.
 *
 * Lane n of quarter q is cell 4n + q. So all four quarters have the same rows, and their values
 * become the patch's bytes by shifts alone.
 *
 * The tests also compile this file against an emulation of the intrinsics, by defining
 * FOG_EMULATED_AVX512, so it keeps to those that SIMDe has.
 */
#include "grid/paint.h"

#if defined(FOG_X86_KERNELS) || defined(FOG_EMULATED_AVX512)

#ifdef FOG_EMULATED_AVX512
#define AVX512
#else
#include <immintrin.h>
#define AVX512 __attribute__((target("avx512f,avx512bw")))
#endif

#define AVX512_INLINE AVX512 static inline __attribute__((always_inline))

/* Each lane's distance from the first end and from the second, along one axis. */
struct deltas {
    __m512 from;
    __m512 to;
};

AVX512_INLINE __m512 times(__m512 lanes, float factor)
{
    return _mm512_mul_ps(lanes, _mm512_set1_ps(factor));
}

AVX512_INLINE __m512 plus(__m512 lanes, float term)
{
    return _mm512_add_ps(lanes, _mm512_set1_ps(term));
}

AVX512_INLINE __m512 squared_length(__m512 x, __m512 z)
{
    return _mm512_add_ps(_mm512_mul_ps(x, x), _mm512_mul_ps(z, z));
}

AVX512_INLINE struct deltas measure_deltas(const struct brush *brush, __m512 offsets,
                                           uint32_t first, float from, float to)
{
    const __m512 centres = times(plus(offsets, (float)first + 0.5F), brush->cell_size);
    return (struct deltas){plus(centres, -from), plus(centres, -to)};
}

/* One value in the low byte of each lane, and nothing above it. */
AVX512_INLINE __m512i quarter_values(const struct brush *brush, uint32_t first_x, struct deltas z)
{
    const __m512 columns = _mm512_setr_ps(0, 4, 0, 4, 0, 4, 0, 4, 0, 4, 0, 4, 0, 4, 0, 4);
    const struct deltas x = measure_deltas(brush, columns, first_x, brush->from_x, brush->to_x);
    const __m512 ends = _mm512_min_ps(squared_length(x.from, z.from), squared_length(x.to, z.to));

    const __m512 along = _mm512_add_ps(times(x.from, brush->unit_x), times(z.from, brush->unit_z));
    const __m512 across = _mm512_sub_ps(times(x.from, brush->unit_z), times(z.from, brush->unit_x));
    const __mmask16 beside = _mm512_cmp_ps_mask(_mm512_setzero_ps(), along, _CMP_LT_OQ) &
                             _mm512_cmp_ps_mask(along, _mm512_set1_ps(brush->length), _CMP_LT_OQ);
    const __m512 squared = _mm512_mask_min_ps(ends, beside, _mm512_mul_ps(across, across), ends);

    const __m512 fraction =
        _mm512_div_ps(plus(_mm512_sqrt_ps(squared), -brush->solid), _mm512_set1_ps(brush->band));
    const __m512 clamped =
        _mm512_min_ps(_mm512_max_ps(fraction, _mm512_setzero_ps()), _mm512_set1_ps(1));

    /* From 2^23 up floats are whole, so the sum rounds half to even into its low bits. */
    const __m512 rounded = plus(times(clamped, CELL_UNEXPLORED), 0x1p23F);
    return _mm512_and_si512(_mm512_castps_si512(rounded), _mm512_set1_epi32(0xff));
}

AVX512_INLINE __m512i patch_values(const struct brush *brush, struct cell origin)
{
    const __m512 rows = _mm512_setr_ps(0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7);
    const struct deltas z = measure_deltas(brush, rows, origin.z, brush->from_z, brush->to_z);
    __m512i values = _mm512_setzero_si512();
#pragma GCC unroll 4
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        values = _mm512_or_si512(_mm512_slli_epi32(values, 8),
                                 quarter_values(brush, origin.x + 3 - quarter, z));
    }
    return values;
}

AVX512 static struct painted paint_avx512(const struct brush *brush, const struct canvas *canvas)
{
    struct painted painted = {0};
    __m512i gained = _mm512_setzero_si512();
    PATCHES_EACH (at, canvas->wanted) {
        struct patch *patch = &canvas->patches[canvas->slots[at]];
        const __m512i before = _mm512_load_si512(patch);
        const __m512i after =
            _mm512_min_epu8(before, patch_values(brush, patch_origin(canvas->origin, at)));
        _mm512_store_si512(patch, after);

        const __m512i fall = _mm512_sad_epu8(before, after);
        gained = _mm512_add_epi64(gained, fall);
        painted.changed |= (uint64_t)(_mm512_test_epi32_mask(fall, fall) != 0) << at;
        painted.clear |= (uint64_t)(_mm512_test_epi32_mask(after, after) == 0) << at;
    }
    uint64_t lanes[8];
    _mm512_storeu_si512(lanes, gained);
    for (size_t i = 0; i < 8; i++) {
        painted.coverage_gained += (uint32_t)lanes[i];
    }
    return painted;
}

#ifndef FOG_EMULATED_AVX512
static bool has_avx512(void)
{
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw");
}

const struct kernel kernel_avx512 = {"avx512", has_avx512, paint_avx512};
#endif

#endif
