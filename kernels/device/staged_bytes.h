/* A group stages its bytes in local memory in four rounds of four harmonics, lower levels first.
 * A harmonic takes one vector more than its share, since the last sum rounds up into it. */

#define OC_STAGED_VECTORS(threads) (40 * (threads) / 4 + 4)

#if 4 * OC_STAGED_VECTORS(OC_SUM_THREADS) < OC_SURVIVOR_WORDS * OC_SUM_THREADS
#error "the survivors must fit where the bytes were"
#endif

typedef struct {
    int threads;
    OC_GLOBAL const uint4 *bytes; /* the template's */
    uint32_t first_byte;
    OC_LOCAL uint4 *vectors;
} oc_staging;

/* The sixteenths of the harmonics, in the order that they are added. */
OC_INLINE int oc_sixteenths_of(int turn) {
    const int order[OC_SHORT_HARMONICS] = {16, 8, 4, 12, 2, 6, 10, 14, 1, 7, 9, 15, 3, 5, 11, 13};
    return order[turn];
}

OC_INLINE int oc_staged_vectors(oc_staging staging, int turn) {
    return oc_sixteenths_of(turn) * staging.threads / 4 + 1;
}

OC_INLINE OC_LOCAL uint4 *oc_staged_start(oc_staging staging, int turn) {
    OC_LOCAL uint4 *start = staging.vectors;
    OC_UNROLL
    for (int k = 0; k < 3; k++)
        start += k < turn % 4 ? oc_staged_vectors(staging, turn / 4 * 4 + k) : 0;
    return start;
}

/* A thread copies up to five vectors of each harmonic. This says whether it has the one that comes
 * after the group has `done` so many. */
OC_INLINE bool oc_has_vector(oc_staging staging, int turn, int done) {
    const int left = oc_staged_vectors(staging, turn) - done;
    return left >= staging.threads || (left > 0 && (int)oc_thread() < left);
}

#if OC_NVIDIA_GENERATION >= 8
/* These cards copy to local memory without passing through registers, so that a whole round can be
 * under way at once. */
#define OC_REQUESTED_HARMONICS 4

OC_INLINE void oc_stage_round(oc_staging staging, int first_turn) {
    oc_barrier();
    OC_UNROLL
    for (int k = 0; k < 5 * OC_REQUESTED_HARMONICS; k++) {
        const int turn = first_turn + k / 5, done = k % 5 * staging.threads;
        if (oc_has_vector(staging, turn, done))
            asm volatile(
                "cp.async.cg.shared.global [%0], [%1], 16;"
                :
                : "r"(oc_local_address(oc_staged_start(staging, turn) + done + oc_thread())),
                  "l"(staging.bytes + staging.first_byte / 256 * oc_sixteenths_of(turn) +
                      oc_thread() + done)
                : "memory");
    }
    asm volatile("cp.async.wait_all;" : : : "memory");
    oc_barrier();
}
#else
/* A thread requests the vectors of several harmonics before it waits for any. A whole round of
 * them spills on some of AMD's cards, and with the few registers of half precision. Those kernels
 * stage a round in two calls. */
#if OC_IS_COMPACT || OC_FFT_GROUPS_PER_UNIT > 2
#define OC_REQUESTED_HARMONICS 2
#else
#define OC_REQUESTED_HARMONICS 4
#endif

OC_INLINE void oc_stage_round(oc_staging staging, int first_turn) {
    uint4 loaded[OC_REQUESTED_HARMONICS][5];
    OC_UNROLL
    for (int k = 0; k < 5 * OC_REQUESTED_HARMONICS; k++) {
        const int turn = first_turn + k / 5, done = k % 5 * staging.threads;
        const int last = oc_staged_vectors(staging, turn) - 1;
        if (done <= last)
            loaded[k / 5][k % 5] = staging.bytes[staging.first_byte / 256 * oc_sixteenths_of(turn) +
                                                 min(done + (int)oc_thread(), last)];
    }
    oc_barrier();
    OC_UNROLL
    for (int k = 0; k < 5 * OC_REQUESTED_HARMONICS; k++) {
        const int turn = first_turn + k / 5, done = k % 5 * staging.threads;
        if (oc_has_vector(staging, turn, done))
            oc_staged_start(staging, turn)[done + oc_thread()] = loaded[k / 5][k % 5];
    }
    oc_barrier();
}
#endif
