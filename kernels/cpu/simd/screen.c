/* Harmonic sums of bytes. Sixteen neighbouring highest bins read at most sixteen neighbouring bytes
 * for each harmonic, in a fixed pattern: one load and one shuffle. */
#include "kernels/cpu/simd/vector.h"

/* For the highest bins from 16 * `group` on, or with a `pool_log` of 1 for their pairs. A harmonic
 * of a pair's second bin is at most a bin above that of its first, so one pooled byte has both. */
OC_INLINE oc_byte_vector harmonic_bytes(const uint8_t *bytes, uint32_t pool_log, size_t group,
                                        uint32_t sixteenths) {
    const uint8_t *low = bytes + group * sixteenths;
    if (sixteenths == OC_SHORT_HARMONICS)
        return *(const oc_byte_vector *)low;
    const uint32_t high_offset = sixteenths < 8 ? 0 : sixteenths; /* else one load serves both */
    oc_byte_vector indices = {0};
    OC_UNROLL
    for (uint32_t lane = 0; lane < OC_BYTE_LANES; lane++)
        indices[lane] = (uint8_t)((oc_harmonic_bin(lane << pool_log, sixteenths) >> pool_log) -
                                  (lane < 16 ? 0 : high_offset));
    return oc_shuffle_halves(oc_load_halves(low, low + high_offset), indices);
}

OC_INLINE uint32_t screen_vector(const uint8_t *bytes, uint32_t pool_log, size_t group,
                                 uint32_t first_level, const oc_byte_vector *ceilings) {
    oc_byte_vector sum = harmonic_bytes(bytes, pool_log, group, OC_SHORT_HARMONICS);
    oc_byte_vector excess =
        first_level == 0 ? oc_subtract_saturating(sum, ceilings[0]) : (oc_byte_vector){0};
    OC_UNROLL
    for (uint32_t level = 1; level < OC_SHORT_LEVELS; level++) {
        OC_UNROLL
        for (uint32_t odd = 1; odd < 1U << level; odd += 2)
            sum =
                oc_add_saturating(sum, harmonic_bytes(bytes, pool_log, group, odd << (4 - level)));
        if (level >= first_level)
            excess |= oc_subtract_saturating(sum, ceilings[level]);
    }
    return oc_nonzero_lanes(excess);
}

OC_INLINE uint32_t screen_levels(const uint8_t *bytes, uint32_t pool_log, uint32_t first,
                                 uint32_t end, uint32_t first_level,
                                 const uint8_t ceilings[OC_SHORT_LEVELS], uint32_t *survivors) {
    oc_byte_vector spread[OC_SHORT_LEVELS];
    for (int level = 0; level < OC_SHORT_LEVELS; level++)
        spread[level] = (oc_byte_vector){0} + ceilings[level];
    for (size_t group = first / 16; group * 16 < end; group += OC_SCREEN_BLOCK / 16) {
        uint32_t found = 0;
        for (uint32_t lane = 0; lane < OC_SCREEN_BLOCK; lane += OC_BYTE_LANES)
            found |= screen_vector(bytes, pool_log, group + lane / 16, first_level, spread) << lane;
        if (found) {
            *survivors = found;
            return (uint32_t)group * 16;
        }
    }
    return end;
}

/* In three quarters of a spectrum, only the sums of 8 and 16 harmonics count. */
OC_INLINE uint32_t screen(const uint8_t *bytes, uint32_t pool_log, uint32_t first, uint32_t end,
                          const uint8_t ceilings[OC_SHORT_LEVELS], uint32_t *survivors) {
    return (ceilings[0] & ceilings[1] & ceilings[2]) == OC_SCREEN_TOP
               ? screen_levels(bytes, pool_log, first, end, 3, ceilings, survivors)
               : screen_levels(bytes, pool_log, first, end, 0, ceilings, survivors);
}

uint32_t oc_screen(const uint8_t *bytes, uint32_t first, uint32_t end,
                   const uint8_t ceilings[OC_SHORT_LEVELS], uint32_t *survivors) {
    return screen(bytes, 0, first, end, ceilings, survivors);
}

uint32_t oc_screen_pooled(const uint8_t *bytes, uint32_t first, uint32_t end,
                          const uint8_t ceilings[OC_SHORT_LEVELS], uint32_t *survivors) {
    return screen(bytes, 1, first, end, ceilings, survivors);
}

/* For the highest bins from `first_lane` on within the block that starts at 64 * `block`. */
OC_INLINE oc_byte_vector long_harmonic_bytes(const uint8_t *bytes, size_t block,
                                             uint32_t first_lane, uint32_t sixty_fourths) {
    const uint8_t *start = bytes + block * sixty_fourths;
    const uint32_t low = oc_long_harmonic_bin(first_lane, sixty_fourths),
                   high = oc_long_harmonic_bin(first_lane + 16, sixty_fourths);
    oc_byte_vector indices = {0};
    OC_UNROLL
    for (uint32_t lane = 0; lane < OC_BYTE_LANES; lane++)
        indices[lane] = (uint8_t)(oc_long_harmonic_bin(first_lane + lane, sixty_fourths) -
                                  (lane < 16 ? low : high));
    return oc_shuffle_halves(oc_load_halves(start + low, start + high), indices);
}

/* A long sum does not fit in a byte. So its harmonics are added in four parts of sixteen, of which
 * the first two make the sum of 32, and the parts are divided by four. */
OC_INLINE uint32_t screen_long_vector(const uint8_t *bytes, size_t block, uint32_t first_lane,
                                      const oc_byte_vector *least_quarters) {
    oc_byte_vector quarters = {0}, survives = {0};
    OC_UNROLL
    for (uint32_t part = 0; part < 4; part++) {
        oc_byte_vector sum = {0};
        OC_UNROLL
        for (uint32_t k = part < 2 ? 4 - 2 * part : 2 * part - 3; k <= OC_MOST_HARMONICS; k += 4)
            sum = oc_add_saturating(sum, long_harmonic_bytes(bytes, block, first_lane, k));
        quarters += sum >> 2;
        survives |= (oc_byte_vector)(sum == OC_SCREEN_TOP);
        if (part % 2 == 1)
            survives |= (oc_byte_vector)(quarters >= least_quarters[part / 2]);
    }
    return oc_nonzero_lanes(survives);
}

uint32_t oc_screen_long_sums(const uint8_t *bytes, uint32_t first, uint32_t end,
                             const uint32_t cuts[2], uint64_t *survivors) {
    oc_byte_vector least_quarters[2];
    for (uint32_t index = 0; index < 2; index++) {
        const uint32_t most_remainders = 6U << index; /* dividing a part by four drops up to 3 */
        const uint32_t least =
            cuts[index] > most_remainders ? (cuts[index] - most_remainders) / 4 : 0;
        least_quarters[index] = (oc_byte_vector){0} + (uint8_t)(least < 255 ? least : 255);
    }
    for (size_t block = first / OC_LONG_SCREEN_BLOCK; block * OC_LONG_SCREEN_BLOCK < end; block++) {
        uint64_t found = 0;
        OC_UNROLL
        for (uint32_t lane = 0; lane < OC_LONG_SCREEN_BLOCK; lane += OC_BYTE_LANES)
            found |= (uint64_t)screen_long_vector(bytes, block, lane, least_quarters) << lane;
        if (found) {
            *survivors = found;
            return (uint32_t)block * OC_LONG_SCREEN_BLOCK;
        }
    }
    return end;
}
