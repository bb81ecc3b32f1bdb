/* Work that a block's threads do together. */

INLINE void raise_maximum(GLOBAL int *maximum, int value) {
    if (value > *maximum)
        atomic_max(maximum, value);
}

/* The sum of `value` over the block's earlier threads. Needs an int of shared memory a thread. */
INLINE int block_scan(int value, LOCAL_ARG int *shared, int *total) {
    int sum = value;
    for (int step = 1; step < (int)LOCAL_SIZE; step *= 2) {
        shared[LOCAL_ID] = sum;
        SYNC_THREADS
        sum += (int)LOCAL_ID >= step ? shared[LOCAL_ID - step] : 0;
        SYNC_THREADS
    }
    shared[LOCAL_ID] = sum;
    SYNC_THREADS
    *total = shared[LOCAL_SIZE - 1];
    SYNC_THREADS
    return sum - value;
}
