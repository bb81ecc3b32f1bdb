/* Seeded random numbers, the same on every machine. */
#ifndef MAT_TEST_RANDOM_H
#define MAT_TEST_RANDOM_H

#include <stdint.h>

static uint64_t random_state = 1;

static inline double uniform(double low, double high) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(random_state >> 11) * 0x1p-53;
}

#endif
