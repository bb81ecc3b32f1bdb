/* Vectors as wide as the compiler's target allows. Arithmetic is the compiler's vector extension; this file adds the
 * few operations that the extension cannot spell, and is the only one that names an instruction set. */
#ifndef MAT_CPU_SIMD_H
#define MAT_CPU_SIMD_H

#include "platforms/cpu/simd/builds.h"
#include <math.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
#define LANES 16
#elif defined(__AVX2__)
#define LANES 8
#else
#define LANES 4
#endif

#if defined(__SSE2__)
#include <immintrin.h>
#endif

/* Names what a kernel file exports after the instruction set that it is being built for. */
#define PASTE_NAME(name, variant) name##_##variant
#define EXPAND_NAME(name, variant) PASTE_NAME(name, variant)
#define VARIANT_NAME(name) EXPAND_NAME(name, MAT_CPU_VARIANT)

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

typedef float Floats __attribute__((vector_size(4 * LANES), may_alias));
typedef float Quad __attribute__((vector_size(16), may_alias));
typedef int32_t Ints __attribute__((vector_size(4 * LANES), may_alias));
typedef uint32_t Words __attribute__((vector_size(4 * LANES), may_alias));

INLINE Floats splat(float value) {
    return value - (Floats){0};
}

INLINE Words splat_word(uint32_t value) {
    return value + (Words){0};
}

INLINE Words load(const void *source) {
    Words value;
    memcpy(&value, source, sizeof value);
    return value;
}

INLINE void store(void *target, Words value) {
    memcpy(target, &value, sizeof value);
}

INLINE Words lane_numbers(void) {
    static const uint32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load(numbers);
}

/* The words are taken as signed. */
INLINE Floats to_floats(Words value) {
    return __builtin_convertvector((Ints)value, Floats);
}

INLINE Words truncated(Floats value) {
    return (Words) __builtin_convertvector(value, Ints);
}

INLINE void add_to_doubles(double *totals, Floats value) {
    typedef double Doubles __attribute__((vector_size(8 * LANES), aligned(8), may_alias));
    *(Doubles *)totals += __builtin_convertvector(value, Doubles);
}

INLINE Floats magnitude(Floats value) {
    return (Floats)((Words)value & 0x7FFFFFFF);
}

/* Each instruction set defines:
 *   Mask, which supports & and |, with less, below (signed), same, differ, is_nan, and bits to make it an integer
 *   keep(mask, value), which zeroes the other lanes, and choose(mask, yes, no)
 *   root, larger and lesser (signed)
 *   pack(target, mask, value), which stores the chosen lanes side by side and may write a whole vector
 *   load_quads(base, offsets, scale), whose g-th group of four lanes comes from base + scale * offsets[4 g]
 *   transpose(vectors), within each group of four lanes */
#if LANES == 16
#define X86(name) _mm512_##name
#elif LANES == 8
#define X86(name) _mm256_##name
#elif defined(__SSE2__)
#define X86(name) _mm_##name
#endif

#if LANES == 16
typedef __mmask16 Mask;

INLINE Mask less(Floats a, Floats b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

INLINE Mask below(Words a, Words b) {
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}

INLINE Mask same(Words a, Words b) {
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

INLINE Mask differ(Words a, Words b) {
    return _mm512_cmpneq_epi32_mask((__m512i)a, (__m512i)b);
}

INLINE Mask is_nan(Floats a) {
    return _mm512_cmp_ps_mask(a, a, _CMP_UNORD_Q);
}

INLINE unsigned bits(Mask mask) {
    return mask;
}

INLINE Floats keep(Mask mask, Floats value) {
    return _mm512_maskz_mov_ps(mask, value);
}

INLINE Floats choose(Mask mask, Floats yes, Floats no) {
    return _mm512_mask_mov_ps(no, mask, yes);
}
#else
typedef Ints Mask;

INLINE Mask less(Floats a, Floats b) {
    return a < b;
}

INLINE Mask below(Words a, Words b) {
    return (Ints)a < (Ints)b;
}

INLINE Mask same(Words a, Words b) {
    return a == b;
}

INLINE Mask differ(Words a, Words b) {
    return a != b;
}

INLINE Mask is_nan(Floats a) {
    return a != a; // NOLINT(misc-redundant-expression)
}

INLINE unsigned bits(Mask mask) {
#ifdef X86
    return X86(movemask_ps)((Floats)mask);
#else
    return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
#endif
}

INLINE Floats keep(Mask mask, Floats value) {
    return (Floats)(mask & (Ints)value);
}

INLINE Floats choose(Mask mask, Floats yes, Floats no) {
    return (Floats)((mask & (Ints)yes) | (~mask & (Ints)no));
}
#endif

INLINE Floats root(Floats value) {
#if defined(X86)
    return X86(sqrt_ps)(value);
#else
    return (Floats){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
#endif
}

INLINE Floats larger(Floats a, Floats b) {
#ifdef X86
    return X86(max_ps)(a, b);
#else
    return choose(less(a, b), b, a);
#endif
}

INLINE Floats smaller(Floats a, Floats b) {
    return -larger(-a, -b);
}

/* Good to about 2e-7, for arguments from -80 to 80. It is constant beyond those. */
INLINE Floats exponential(Floats x) {
    const float rounder = 0x1.8p23F;
    x = smaller(larger(x, splat(-80)), splat(80));
    Floats shifted = x * 1.44269504F + rounder, doublings = shifted - rounder;
    Floats t = x - doublings * 0.693359375F + doublings * 2.12194440e-4F;
    Floats series = 1 + t * (1 + t * (0.5F + t * (1 / 6.0F + t * (1 / 24.0F + t * (1 / 120.0F + t * (1 / 720.0F))))));
    return (Floats)((Words)series + ((Words)shifted << 23));
}

INLINE Words lesser(Words a, Words b) {
#if LANES == 16
    return (Words)_mm512_min_epi32((__m512i)a, (__m512i)b);
#elif LANES == 8
    return (Words)_mm256_min_epi32((__m256i)a, (__m256i)b);
#else
    return (Words)choose(below(a, b), (Floats)a, (Floats)b);
#endif
}

INLINE void pack(void *target, Mask mask, Words value) {
#if LANES == 16
    /* Compressing straight to memory is microcoded on AMD. */
    store(target, (Words)_mm512_mask_compress_epi32((__m512i)value, mask, (__m512i)value));
#elif LANES == 8
    __m256i order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&mat_cpu_packing[bits(mask)]));
    store(target, (Words)_mm256_permutevar8x32_epi32((__m256i)value, order));
#else
    uint64_t order = mat_cpu_packing[bits(mask)];
    store(target, (Words){value[order & 3], value[order >> 8 & 3], value[order >> 16 & 3], value[order >> 24 & 3]});
#endif
}

INLINE int count_lanes(Mask mask) {
#if LANES == 4
    return (int)(0x4332322132212110 >> 4 * bits(mask)) & 7; /* the baseline has no instruction for it */
#else
    return __builtin_popcount(bits(mask));
#endif
}

INLINE Floats load_quads(const void *base, const uint32_t *offsets, size_t scale) {
#define QUAD(k) ((const float *)((const char *)base + scale * offsets[k]))
#if LANES == 16
    __m512 quads = _mm512_castps128_ps512(_mm_loadu_ps(QUAD(0)));
    quads = _mm512_insertf32x4(quads, _mm_loadu_ps(QUAD(4)), 1);
    quads = _mm512_insertf32x4(quads, _mm_loadu_ps(QUAD(8)), 2);
    return _mm512_insertf32x4(quads, _mm_loadu_ps(QUAD(12)), 3);
#elif LANES == 8
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(QUAD(0))), _mm_loadu_ps(QUAD(4)), 1);
#else
    return (Floats)load(QUAD(0));
#endif
#undef QUAD
}

INLINE void transpose(Floats v[4]) {
#ifdef X86
    Floats a = X86(unpacklo_ps)(v[0], v[1]), b = X86(unpackhi_ps)(v[0], v[1]);
    Floats c = X86(unpacklo_ps)(v[2], v[3]), d = X86(unpackhi_ps)(v[2], v[3]);
    v[0] = X86(shuffle_ps)(a, c, 0x44);
    v[1] = X86(shuffle_ps)(a, c, 0xEE);
    v[2] = X86(shuffle_ps)(b, d, 0x44);
    v[3] = X86(shuffle_ps)(b, d, 0xEE);
#else
    const Floats rows[4] = {v[0], v[1], v[2], v[3]};
    for (int k = 0; k < 4; k++)
        v[k] = (Floats){rows[0][k], rows[1][k], rows[2][k], rows[3][k]};
#endif
}

/* Sums each of four vectors over its lanes. */
INLINE Quad sum_lanes(const Floats vectors[4]) {
    Floats turned[4] = {vectors[0], vectors[1], vectors[2], vectors[3]};
    transpose(turned);
    Floats sums = turned[0] + turned[1] + (turned[2] + turned[3]);
    Quad total = {0};
    for (int group = 0; group < LANES / 4; group++)
        total += ((const Quad *)&sums)[group];
    return total;
}

/* Each lane reads four floats at base + scale * its offset, and fields[k] gets the k-th. Whole loads and shuffles are
 * several times faster than gather instructions. */
INLINE void gather4(const void *base, const uint32_t *offsets, size_t scale, Floats fields[4]) {
    for (int k = 0; k < 4; k++)
        fields[k] = load_quads(base, offsets + k, scale);
    transpose(fields);
}

/* As gather4, of LANES records side by side. The lanes are not in the records' order, but in record_numbers()'s. */
INLINE void load4(const void *records, Floats fields[4]) {
    for (int k = 0; k < 4; k++)
        fields[k] = (Floats)load((const char *)records + k * sizeof(Floats));
    transpose(fields);
}

INLINE Words record_numbers(void) {
    return lane_numbers() % 4 * (LANES / 4) + lane_numbers() / 4;
}

INLINE void gather8(const void *base, const uint32_t *offsets, size_t scale, Floats fields[8]) {
#if LANES == 16
    Floats halves[2][4];
    for (int half = 0; half < 2; half++) {
        for (int k = 0; k < 4; k++) {
            const float *low = (const float *)((const char *)base + scale * offsets[8 * half + k]);
            const float *high = (const float *)((const char *)base + scale * offsets[8 * half + k + 4]);
            halves[half][k] =
                _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_loadu_ps(low)), _mm256_loadu_ps(high), 1);
        }
        transpose(halves[half]);
    }
    for (int k = 0; k < 4; k++) {
        fields[k] = _mm512_shuffle_f32x4(halves[0][k], halves[1][k], 0x88);
        fields[k + 4] = _mm512_shuffle_f32x4(halves[0][k], halves[1][k], 0xDD);
    }
#else
    gather4(base, offsets, scale, fields);
    gather4((const float *)base + 4, offsets, scale, fields + 4);
#endif
}

#endif
