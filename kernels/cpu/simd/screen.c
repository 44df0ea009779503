/* Harmonic sums of bytes. Sixteen neighbouring highest bins read at most sixteen neighbouring bytes
 * for each harmonic, in a fixed pattern: one load and one shuffle. */
#include "kernels/cpu/simd/vector.h"

/* For the highest bins from 16 * `group` on. */
OC_INLINE oc_byte_vector harmonic_bytes(const uint8_t *bytes, size_t group, uint32_t sixteenths) {
    const uint8_t *low = bytes + group * sixteenths;
    if (sixteenths == OC_MOST_HARMONICS)
        return *(const oc_byte_vector *)low;
    const uint32_t high_offset = sixteenths < 8 ? 0 : sixteenths; /* else one load serves both */
    oc_byte_vector indices = {0};
    OC_UNROLL
    for (uint32_t lane = 0; lane < OC_BYTE_LANES; lane++)
        indices[lane] =
            (uint8_t)(oc_harmonic_bin(lane, sixteenths) - (lane < 16 ? 0 : high_offset));
    return oc_shuffle_halves(oc_load_halves(low, low + high_offset), indices);
}

OC_INLINE uint32_t screen_vector(const uint8_t *bytes, size_t group,
                                 const oc_byte_vector *ceilings) {
    oc_byte_vector sum = harmonic_bytes(bytes, group, OC_MOST_HARMONICS);
    oc_byte_vector excess = oc_subtract_saturating(sum, ceilings[0]);
    OC_UNROLL
    for (uint32_t level = 1; level < OC_LEVELS; level++) {
        OC_UNROLL
        for (uint32_t odd = 1; odd < 1U << level; odd += 2)
            sum = oc_add_saturating(sum, harmonic_bytes(bytes, group, odd << (4 - level)));
        excess |= oc_subtract_saturating(sum, ceilings[level]);
    }
    return oc_nonzero_lanes(excess);
}

uint32_t oc_screen(const uint8_t *bytes, uint32_t first, uint32_t end,
                   const uint8_t ceilings[OC_LEVELS], uint32_t *survivors) {
    oc_byte_vector spread[OC_LEVELS];
    for (int level = 0; level < OC_LEVELS; level++)
        spread[level] = (oc_byte_vector){0} + ceilings[level];
    for (size_t group = first / 16; group * 16 < end; group += OC_SCREEN_BLOCK / 16) {
        uint32_t found = 0;
        for (uint32_t lane = 0; lane < OC_SCREEN_BLOCK; lane += OC_BYTE_LANES)
            found |= screen_vector(bytes, group + lane / 16, spread) << lane;
        if (found) {
            *survivors = found;
            return (uint32_t)group * 16;
        }
    }
    return end;
}
