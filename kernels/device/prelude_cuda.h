/* The words that the shared kernels use, in CUDA. No system header is needed, so NVRTC can compile
 * the kernels too. */
#ifndef __CUDACC_RTC__
#include <stdint.h>
#else
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
#endif

#define OC_GROUP_THREADS 256
#define OC_LOCAL_BYTES 49152
#define OC_NVIDIA_GENERATION (__CUDA_ARCH__ / 100)

#define OC_KERNEL(threads, groups_per_unit)                                                        \
    extern "C" __global__ __launch_bounds__(threads, groups_per_unit) void
#define OC_INLINE static __device__ __forceinline__
#define OC_GLOBAL
#define OC_LOCAL
#define OC_SHARED __shared__
#define OC_RESTRICT __restrict__
#define OC_UNROLL _Pragma("unroll")
#define OC_NO_UNROLL _Pragma("unroll 1")

/* The compiler never fuses this product with a sum. Tests define OC_MUL to make it do so. */
#define OC_NO_CONTRACTION
#ifndef OC_MUL
#define OC_MUL(a, b) __fmul_rn(a, b)
#endif

/* Left to itself, nvcc makes two additions of this. */
#define OC_TWICE_MINUS(a, b) __fmaf_rn(2.0f, a, -(b))

#define oc_thread() threadIdx.x
#define oc_thread_count() blockDim.x
#define oc_group() blockIdx.x
#define oc_group_count() gridDim.x
#define oc_grid_y() blockIdx.y
#define oc_barrier() __syncthreads()
#define oc_atomic_increment(counter) atomicAdd(counter, 1U)
#define oc_atomic_max(target, value) atomicMax(target, value)
#define oc_atomic_min(target, value) atomicMin(target, value)
#define oc_atomic_or(target, value) atomicOr(target, value)
#define oc_leading_zeros(word) __clz(word)
#define oc_count_bits(word) __popc(word)
#define oc_count_long_bits(word) __popcll(word)
#define oc_multiply_high(a, b) __mul64hi(a, b)
#define oc_float_bits(value) __float_as_uint(value)
#define oc_float_of_bits(bits) __uint_as_float(bits)

/* One half of each word, as a word; and the even or odd bytes of a word, each widened to a half. */
#define oc_join_halves(low, low_half, high, high_half)                                             \
    __byte_perm(low, high, 0x5410 + 0x22 * (low_half) + 0x2200 * (high_half))
#define oc_alternate_bytes(word, odd) __byte_perm(word, 0, 0x4240 + 0x101 * (odd))

/* For assembly language. */
#define oc_local_address(pointer) ((uint32_t)__cvta_generic_to_shared(pointer))

/* For values that are not read again soon, so that they do not push the series out of the cache. */
#define oc_stream_store(to, value) __stcs(to, value)

/* Asks for a line to be brought into the shared cache. An address outside every buffer is slow,
 * though it is no fault. */
#define oc_prefetch(address) asm volatile("prefetch.global.L2 [%0];" : : "l"(address))
