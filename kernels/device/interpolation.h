/* Reads the spectrum of a screen that interpolates. Its slot holds the amplitudes of the even bins,
 * and the shape is that of their FFT, which has half the length. */

/* The residue may lie a little outside its range, and then belongs to a neighbouring quotient. The
 * spectrum is periodic, so its last quotient comes before the first. */
OC_INLINE oc_bin_position oc_position_near(oc_two_pass_shape shape, uint32_t quotient,
                                           int32_t residue) {
    const int32_t carry = (residue >= (int32_t)shape.height) - (residue < 0);
    return oc_position_of_residue(shape, (quotient + carry) % OC_ROW_POINTS,
                                  residue - carry * shape.height);
}

OC_INLINE OC_GLOBAL const oc_stored_point *oc_point_at(OC_GLOBAL const oc_stored_real *slot,
                                                       oc_bin_position at) {
    return (OC_GLOBAL const oc_stored_point *)slot + (at.row * OC_ROW_POINTS + at.column);
}

/* `evens` are the values about the odd bin. The small terms are added first, since each addition
 * rounds the sum so far. */
OC_INLINE oc_value oc_interpolate(const oc_value *evens) {
    oc_value odd = oc_value_of_sample(0);
    OC_UNROLL
    for (int tap = OC_SIDE_TAPS - 1; tap >= 0; tap--)
        odd = oc_add_pair(odd, oc_interpolation_tap(tap) / 32768.0f, evens[OC_TAPS_BELOW - tap],
                          evens[OC_SIDE_TAPS + tap]);
    return odd;
}

/* The power of any bin, even or odd, before it is normalised. */
OC_INLINE float oc_interpolated_power(oc_two_pass_shape shape, OC_GLOBAL const oc_stored_real *slot,
                                      uint32_t bin) {
    const uint32_t quotient = bin / 2 / shape.height, residue = bin / 2 - quotient * shape.height;
    oc_value evens[2 * OC_SIDE_TAPS];
    OC_UNROLL
    for (int k = 0; k < 2 * OC_SIDE_TAPS; k++) {
        const oc_bin_position at = oc_position_near(shape, quotient, residue + k - OC_TAPS_BELOW);
        evens[k] = oc_from_stored_value(oc_conjugate_if(at.conjugate, *oc_point_at(slot, at)));
    }
    const oc_value odd = oc_interpolate(evens);
    return oc_power(oc_point_of_value(bin % 2 ? odd : evens[OC_TAPS_BELOW]));
}
