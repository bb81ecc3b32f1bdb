#include "platforms/cpu/kernels/kernels.h"

#include <stdlib.h>
#include <string.h>

#define VARIANT(name)                                                                                                  \
    MatCpuTrackKernel mat_cpu_track_##name;                                                                            \
    MatCpuListKernel mat_cpu_list_##name;                                                                              \
    MatCpuPassKernel mat_cpu_sum_values_##name, mat_cpu_sum_slopes_##name;                                             \
    static const MatCpuKernels name = {#name, mat_cpu_track_##name, mat_cpu_list_##name, mat_cpu_sum_values_##name,    \
                                       mat_cpu_sum_slopes_##name}

VARIANT(baseline);
#ifdef __x86_64__
VARIANT(avx2);
VARIANT(avx512);
#endif

const MatCpuKernels *mat_cpu_supported_kernels(int index) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
        index-- == 0)
        return &avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && index-- == 0)
        return &avx2;
#endif
    return index == 0 ? &baseline : NULL;
}

const MatCpuKernels *mat_cpu_choose_kernels(MatError *error) {
    const char *name = getenv("OPENMM_MATERIALS_SIMD");
    const MatCpuKernels *kernels;
    for (int index = 0; (kernels = mat_cpu_supported_kernels(index)); index++)
        if (!name || !*name || strcmp(name, kernels->name) == 0)
            return kernels;
    mat_fail(error,
             "OPENMM_MATERIALS_SIMD is '%s'. It must be avx512, avx2 or baseline, and the best that this processor "
             "supports is %s.",
             name, mat_cpu_supported_kernels(0)->name);
    return NULL;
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
