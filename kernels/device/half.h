/* Pairs of numbers in half precision, each pair in one word. Any device can convert them, and some
 * can also compute with them. NVIDIA's OpenCL has no type for them, so there, as in CUDA, they are
 * written in its assembly language. */
#if OC_STORED_BITS == 16

/* NVIDIA's cards before Volta, and most CPUs, are slow at that arithmetic or lack it. */
#if OC_NVIDIA_GENERATION >= 7 || (OC_NVIDIA_GENERATION == 0 && defined(cl_khr_fp16))
#define OC_COMPUTES_IN_HALF 1
#else
#define OC_COMPUTES_IN_HALF 0
#endif

#if OC_NVIDIA_GENERATION > 0
OC_INLINE uint32_t oc_halves(float low, float high) {
    uint32_t word;
#if OC_NVIDIA_GENERATION >= 8
    asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(word) : "f"(low), "f"(high));
#else
    asm("{.reg .f16 l, h; cvt.rn.f16.f32 l, %1; cvt.rn.f16.f32 h, %2; mov.b32 %0, {l, h};}"
        : "=r"(word)
        : "f"(low), "f"(high));
#endif
    return word;
}

OC_INLINE float2 oc_floats_of_halves(uint32_t word) {
    float low, high;
    asm("{.reg .f16 l, h; mov.b32 {l, h}, %2; cvt.f32.f16 %0, l; cvt.f32.f16 %1, h;}"
        : "=f"(low), "=f"(high)
        : "r"(word));
    return make_float2(low, high);
}

#if OC_COMPUTES_IN_HALF
/* The warp that chain.h adds to a group takes no part in its barriers. */
#undef oc_barrier
#define oc_barrier()                                                                               \
    asm volatile("bar.sync 0, %0;"                                                                 \
                 :                                                                                 \
                 : "r"(min(oc_thread_count(), (uint32_t)OC_FFT_THREADS))                           \
                 : "memory")

/* The assembler folds the last three into the instruction that uses them. */
OC_INLINE uint32_t oc_fma_halves(uint32_t a, uint32_t b, uint32_t c) {
    asm("fma.rn.f16x2 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c));
    return a;
}

OC_INLINE uint32_t oc_negated_halves(uint32_t word) {
    asm("neg.f16x2 %0, %0;" : "+r"(word));
    return word;
}

OC_INLINE uint32_t oc_low_half_twice(uint32_t word) {
    asm("{.reg .f16 l, h; mov.b32 {l, h}, %0; mov.b32 %0, {l, l};}" : "+r"(word));
    return word;
}

OC_INLINE uint32_t oc_high_half_twice(uint32_t word) {
    asm("{.reg .f16 l, h; mov.b32 {l, h}, %0; mov.b32 %0, {h, h};}" : "+r"(word));
    return word;
}
#endif

#elif OC_COMPUTES_IN_HALF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define oc_halves(low, high) as_uint(convert_half2((float2)(low, high)))
#define oc_floats_of_halves(word) convert_float2(as_half2(word))
#define oc_fma_halves(a, b, c) as_uint(fma(as_half2(a), as_half2(b), as_half2(c)))
#define oc_negated_halves(word) as_uint(-as_half2(word))
#define oc_low_half_twice(word) as_uint(as_half2(word).xx)
#define oc_high_half_twice(word) as_uint(as_half2(word).yy)

#else
OC_INLINE uint32_t oc_halves(float low, float high) {
    uint32_t word;
    vstore_half2_rte((float2)(low, high), 0, (half *)&word);
    return word;
}

OC_INLINE float2 oc_floats_of_halves(uint32_t word) {
    return vload_half2(0, (const half *)&word);
}
#endif

#else
#define OC_COMPUTES_IN_HALF 0
#endif
