/* Each file named *.simd.c is built once for each instruction set. This chooses among those builds. */
#ifndef MAT_CPU_BUILDS_H
#define MAT_CPU_BUILDS_H

#include "core/common.h"
#include <stdint.h>

/* A processor that can run one of these can run those before it. */
typedef enum { MAT_SIMD_BASELINE, MAT_SIMD_AVX2, MAT_SIMD_AVX512 } MatSimd;

extern const char *const mat_simd_names[];

static inline int mat_simd_lanes(MatSimd simd) {
    return 4 << simd;
}

MatSimd mat_best_simd(void);

/* The best, or the one that OPENMM_MATERIALS_SIMD names. */
bool mat_choose_simd(MatSimd *simd, MatError *error);

/* Makes `name` an array, by MatSimd, of pointers to what such a file defines as VARIANT_NAME(name). */
// NOLINTBEGIN(bugprone-macro-parentheses): they are a type and a name.
#ifdef __x86_64__
#define MAT_SIMD_BUILDS(Type, name)                                                                                    \
    extern Type name##_baseline, name##_avx2, name##_avx512;                                                           \
    static Type *const name[] = {&name##_baseline, &name##_avx2, &name##_avx512}
#else
#define MAT_SIMD_BUILDS(Type, name)                                                                                    \
    extern Type name##_baseline;                                                                                       \
    static Type *const name[] = {&name##_baseline}
#endif
// NOLINTEND(bugprone-macro-parentheses)

/* For each mask of eight lanes, the numbers of the lanes that are set, a byte each. */
extern const uint64_t mat_cpu_packing[256];

#endif
