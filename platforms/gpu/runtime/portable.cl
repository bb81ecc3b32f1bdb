/* The few things that CUDA and OpenCL spell differently, beyond OpenMM's own macros. */

#define UNROLL _Pragma("unroll")
#define UNROLL_4 _Pragma("unroll 4")
#define NO_UNROLL _Pragma("unroll 1")
#define AXES(k)                                                                                                        \
    UNROLL                                                                                                             \
    for (int k = 0; k < 3; k++)
#define LANE ((int)LOCAL_ID % MAT_GROUP)

#ifdef USE_DOUBLE_PRECISION
typedef double2 slab;
#define SLABS 2
#define in_real in_double
#else
typedef float4 slab;
#define SLABS 1
#define in_real in_float
#endif

#define SETTINGS_FIELD(type, name) type name;
#define ARRAY_FIELD(type, name) GLOBAL type *name;
typedef struct {
    JOB_SETTINGS(SETTINGS_FIELD)
    JOB_ARRAYS(ARRAY_FIELD)
} Job;

#ifdef __CUDACC__

#define INLINE __device__ __forceinline__
#define MAT_KERNEL(name)                                                                                               \
    INLINE void name##_body(const Job *job, char *shared);                                                             \
    KERNEL void __launch_bounds__(MOST_THREADS, FEWEST_BLOCKS) name(const Job job) {                                   \
        extern __shared__ float4 dynamic_memory[];                                                                     \
        name##_body(&job, (char *)dynamic_memory);                                                                     \
    }                                                                                                                  \
    INLINE void name##_body(const Job *job, char *shared)

#define atomic_add atomicAdd
#define atomic_max atomicMax
#define atomic_or atomicOr
#define atomic_cmpxchg atomicCAS
#define atom_add atomicAdd
#define atom_cmpxchg atomicCAS
#define popcount __popc
#define clz __clz
#define float_bits __float_as_int
#define bits_float __int_as_float
#define double_bits __double_as_longlong
#define bits_double __longlong_as_double
#define new_uint4 make_uint4
#define read_once(pointer) __ldcs(pointer)
#define read_only(pointer) __ldg(pointer)
#define shift_in_sign(bits, x) __funnelshift_l(__float_as_uint(x), bits, 1)
#define saturate __saturatef
#define add_to_force(pointer, x) asm volatile("red.global.add.u64 [%0], %1;" ::"l"(pointer), "l"(x))
#define HOST_FENCE __threadfence_system();
#define HAS_WARPS 1
#define SYNC_GROUP __syncwarp();

/* The sum over the group's earlier lanes. */
INLINE int group_scan(int value, int *total, int *) {
    int sum = value;
    UNROLL
    for (int step = 1; step < MAT_GROUP; step *= 2) {
        int earlier = __shfl_up_sync(~0u, sum, step);
        sum += LANE >= step ? earlier : 0;
    }
    *total = __shfl_sync(~0u, sum, MAT_GROUP - 1);
    return sum - value;
}

INLINE float group_max(float x, int *) {
    UNROLL
    for (int step = 1; step < MAT_GROUP; step *= 2)
        x = fmaxf(x, __shfl_xor_sync(~0u, x, step));
    return x;
}

#else

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define INLINE static inline __attribute__((always_inline))
#define SETTINGS_PARAMETER(type, name) type name,
#define ARRAY_PARAMETER(type, name) GLOBAL type *name,
#define AS_VALUE(type, name) name,
#if EXACT_THREADS
#define BLOCK_SIZE __attribute__((reqd_work_group_size(EXACT_THREADS, 1, 1)))
#else
#define BLOCK_SIZE
#endif
#define MAT_KERNEL(name)                                                                                               \
    INLINE void name##_body(const Job *job, LOCAL_ARG char *shared);                                                   \
    KERNEL BLOCK_SIZE void name(JOB_SETTINGS(SETTINGS_PARAMETER) JOB_ARRAYS(ARRAY_PARAMETER)                           \
                                    LOCAL_ARG float4 *dynamic_memory) {                                                \
        const Job job = {JOB_SETTINGS(AS_VALUE) JOB_ARRAYS(AS_VALUE)};                                                 \
        name##_body(&job, (LOCAL_ARG char *)dynamic_memory);                                                           \
    }                                                                                                                  \
    INLINE void name##_body(const Job *job, LOCAL_ARG char *shared)

#define float_bits as_int
#define bits_float as_float
#define double_bits as_long
#define bits_double as_double
#define new_uint4(x, y, z, w) ((uint4)(x, y, z, w))
#define read_once(pointer) (*(pointer))
#define read_only(pointer) (*(pointer))
#define shift_in_sign(bits, x) ((bits) << 1 | as_uint(x) >> 31)
#define saturate(x) fmin(fmax(x, 0.0f), 1.0f)
#define add_to_force atom_add
#define HOST_FENCE
#define HAS_WARPS 0
#define SYNC_GROUP SYNC_THREADS

/* OpenCL has no warps, so these go through a group's scratch, and every thread of the block must reach them. */
INLINE int group_scan(int value, int *total, LOCAL_ARG int *scratch) {
    scratch[LANE] = value;
    SYNC_GROUP
    int earlier = 0;
    *total = 0;
    UNROLL
    for (int lane = 0; lane < MAT_GROUP; lane++)
        *total += scratch[lane], earlier += lane < LANE ? scratch[lane] : 0;
    SYNC_GROUP
    return earlier;
}

INLINE float group_max(float x, LOCAL_ARG int *scratch) {
    scratch[LANE] = float_bits(x);
    SYNC_GROUP
    UNROLL
    for (int lane = 0; lane < MAT_GROUP; lane++)
        x = fmax(x, bits_float(scratch[lane]));
    SYNC_GROUP
    return x;
}

#endif

/* One half of a pair of 16-bit numbers, times a factor below 256, plus a number. */
#if defined(__CUDACC__) && __CUDA_ARCH__ >= 610
#define half_times(pair, high, factor, plus) __dp2a_lo(pair, (unsigned int)(factor) << 8 * (high), (unsigned int)(plus))
#else
#define half_times(pair, high, factor, plus) (((high) ? (pair) >> 16 : (pair)&0xffff) * (factor) + (plus))
#endif

/* In shared memory a real4 is kept as 16-byte slabs, `stride` apart, so that its banks are the same in any precision.
 * Small integers ride in the low bits of a real. */
#ifdef USE_DOUBLE_PRECISION
typedef mm_long real_bits;
#define to_bits double_bits
#define from_bits bits_double

INLINE real4 load_slabs(LOCAL_ARG const slab *at, int stride) {
    slab low = at[0], high = at[stride];
    return make_real4(low.x, low.y, high.x, high.y);
}

INLINE void store_slabs(LOCAL_ARG slab *at, int stride, real4 value) {
    at[0] = make_double2(value.x, value.y);
    at[stride] = make_double2(value.z, value.w);
}

INLINE real4 load_real4(GLOBAL const real4 *at) {
    slab low = read_only((GLOBAL const slab *)at), high = read_only((GLOBAL const slab *)at + 1);
    return make_real4(low.x, low.y, high.x, high.y);
}
#else
typedef int real_bits;
#define to_bits float_bits
#define from_bits bits_float
#define load_slabs(at, stride) (*(at))
#define store_slabs(at, stride, value) (*(at) = (value))
#define load_real4 read_only
#endif

#define int_in(x) ((int)to_bits(x))
#define real_holding(i) from_bits((real_bits)(i))

#ifdef __CUDACC__
#define add_real atomicAdd
#else
INLINE void add_real(GLOBAL real *sum, real x) {
    real_bits seen = to_bits(*sum), expected;
    do {
        expected = seen;
        seen = atom_cmpxchg((GLOBAL real_bits *)sum, expected, to_bits(from_bits(expected) + x));
    } while (seen != expected);
}
#endif
