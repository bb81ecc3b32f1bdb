#include "platforms/cpu/simd/builds.h"

#include <stdlib.h>
#include <string.h>

const char *const mat_simd_names[] = {"baseline", "avx2", "avx512"};

MatSimd mat_best_simd(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return MAT_SIMD_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return MAT_SIMD_AVX2;
#endif
    return MAT_SIMD_BASELINE;
}

bool mat_choose_simd(MatSimd *simd, MatError *error) {
    const char *name = getenv("OPENMM_MATERIALS_SIMD");
    for (int k = mat_best_simd(); k >= 0; k--)
        if (!name || !*name || strcmp(name, mat_simd_names[k]) == 0) {
            *simd = k;
            return true;
        }
    return mat_fail(
        error,
        "OPENMM_MATERIALS_SIMD is '%s'. It must be avx512, avx2 or baseline, and the best that this processor "
        "supports is %s.",
        name, mat_simd_names[mat_best_simd()]);
}

/* Each macro doubles the table: without the lane, and with it in front of the higher lanes that are set. */
#define LANE_0(higher) (higher), (higher) << 8
#define LANE_1(higher) LANE_0(higher), LANE_0((higher) << 8 | 1)
#define LANE_2(higher) LANE_1(higher), LANE_1((higher) << 8 | 2)
#define LANE_3(higher) LANE_2(higher), LANE_2((higher) << 8 | 3)
#define LANE_4(higher) LANE_3(higher), LANE_3((higher) << 8 | 4)
#define LANE_5(higher) LANE_4(higher), LANE_4((higher) << 8 | 5)
#define LANE_6(higher) LANE_5(higher), LANE_5((higher) << 8 | 6)
const uint64_t mat_cpu_packing[256] = {LANE_6(UINT64_C(0)), LANE_6(UINT64_C(7))};
