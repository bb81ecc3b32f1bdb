/* The CPU platform's engine: float arithmetic with double sums, in SIMD and on OpenMM's threads. */
#ifndef MAT_CPU_ENGINE_H
#define MAT_CPU_ENGINE_H

#include "platforms/host/host_engine.h"

MAT_BEGIN_C

extern const MatHostEngine mat_cpu_engine;

MAT_END_C
#endif
