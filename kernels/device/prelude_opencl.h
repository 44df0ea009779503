/* The words that the shared kernels use, in OpenCL C 1.2. The host defines OC_GROUP_THREADS and
 * OC_LOCAL_BYTES from the device's limits, and OC_NVIDIA_GENERATION (0 for other makes). */
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

/* NVIDIA's compiler heeds the host's limit on registers only if the size of a group is left open.
 */
#if OC_NVIDIA_GENERATION >= 7 && defined(OC_STORED_BITS)
#define OC_KERNEL(threads, groups_per_unit) __kernel void
#else
#define OC_KERNEL(threads, groups_per_unit)                                                        \
    __kernel __attribute__((reqd_work_group_size(threads, 1, 1))) void
#endif
#define OC_INLINE static inline __attribute__((always_inline))
#define OC_GLOBAL __global
#define OC_LOCAL __local
#define OC_SHARED __local
#define OC_RESTRICT restrict
#define OC_NO_UNROLL _Pragma("unroll 1")

/* Many loops get their constant bounds only when their function is inlined. Before that, AMD's
 * compiler takes the plain pragma as leave to unroll them partly, and then never finishes the job.
 * Their arrays would be indexed at run time, and so lie in slow scratch memory. */
#ifdef __AMDGCN__
#define OC_UNROLL _Pragma("clang loop unroll(full)")
#else
#define OC_UNROLL _Pragma("unroll")
#endif

/* OpenCL fuses only within one expression, and this forbids even that for the enclosing block. */
#define OC_NO_CONTRACTION _Pragma("OPENCL FP_CONTRACT OFF")
#define OC_MUL(a, b) ((a) * (b))

#define oc_thread() ((uint)get_local_id(0))
#define oc_thread_count() ((uint)get_local_size(0))
#define oc_group() ((uint)get_group_id(0))
#define oc_group_count() ((uint)get_num_groups(0))
#define oc_grid_y() ((uint)get_group_id(1))
#define oc_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define oc_atomic_increment(counter) atomic_inc(counter)
#define oc_atomic_max(target, value) atomic_max(target, value)
#define oc_atomic_min(target, value) atomic_min(target, value)
#define oc_atomic_or(target, value) atomic_or(target, value)
#define oc_leading_zeros(word) clz(word)
#define oc_count_bits(word) popcount(word)
#define oc_count_long_bits(word) ((uint)popcount(word))
#define oc_multiply_high(a, b) mul_hi((long)(a), (long)(b))
#define oc_float_bits(value) as_uint(value)
#define oc_float_of_bits(bits) as_float(bits)
#define oc_join_halves(low, low_half, high, high_half)                                             \
    as_uint((ushort2)((low_half) ? as_ushort2(low).y : as_ushort2(low).x,                          \
                      (high_half) ? as_ushort2(high).y : as_ushort2(high).x))
#define oc_alternate_bytes(word, odd) ((word) >> 8 * (odd)&0x00ff00ffU)

/* prelude_cuda.h explains these hints, which only NVIDIA's assembly language can give. */
#if OC_NVIDIA_GENERATION > 0
#define oc_prefetch(address) asm volatile("prefetch.global.L2 [%0];" : : "l"(address))
#else
#define oc_prefetch(address)
#endif
#if OC_NVIDIA_GENERATION > 0 && OC_STORED_BITS == 16
#define oc_stream_store(to, value)                                                                 \
    asm volatile("st.global.cs.u32 [%0], %1;" : : "l"(to), "r"(value))
#else
#define oc_stream_store(to, value) (*(to) = (value))
#endif
#define oc_local_address(pointer) ((uint)(size_t)(pointer))

#define cospif cospi
#define sinpif sinpi
#define fabsf fabs
#define floorf floor
#define fmaxf fmax
#define sqrtf sqrt
#define make_float2(x, y) ((float2)(x, y))
#define make_uint2(x, y) ((uint2)(x, y))
#define make_uint4(x, y, z, w) ((uint4)(x, y, z, w))
