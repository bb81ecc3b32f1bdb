/* Random numbers that are functions of a stream and a place in it, so that no generator need be kept or shared. This is
 * compiled as C, as CUDA and as OpenCL. */
#ifndef MAT_RANDOM_H
#define MAT_RANDOM_H

#ifdef MAT_KERNEL_CODE
#define MAT_RANDOM INLINE
#else
#include <stdint.h>
#define MAT_RANDOM static inline
typedef uint64_t mm_ulong;
#endif

/* Steele, Lea and Flood's SplitMix64. The result can serve as another stream. */
MAT_RANDOM mm_ulong mat_random_bits(mm_ulong stream, mm_ulong place) {
    mm_ulong x = stream + 0x9e3779b97f4a7c15UL * place;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9UL;
    x = (x ^ x >> 27) * 0x94d049bb133111ebUL;
    return x ^ x >> 31;
}

/* Between 0 and 1, and never either. */
MAT_RANDOM double mat_random_fraction(mm_ulong bits) {
    return ((double)(bits >> 12) + 0.5) / 4503599627370496.0;
}

/* From 0 to count - 1. It takes the low 32 bits. */
MAT_RANDOM int mat_random_index(mm_ulong bits, int count) {
    return (int)((bits & 0xffffffffU) * (mm_ulong)count >> 32);
}

#endif
