/* The channels of a tile get the powers that FFTW gives each alone. */
#include "beam/masking/peak_powers.h"
#include "tests/support/check.h"
#include "wrappers/os/memory.h"

#include <math.h>

static void require_powers(uint32_t length) {
    float *tile = new_array((size_t)length * OC_TILE_CHANNELS, sizeof *tile);
    float *samples = oc_allocate_pages(length, sizeof *samples);
    oc_complex *spectrum = oc_allocate_pages(length / 2 + 1, sizeof *spectrum), *roots;
    double expected[OC_TILE_CHANNELS] = {0};
    for (size_t channel = 0; channel < OC_TILE_CHANNELS; channel++) {
        /* The first two channels have their tones in the lowest bin and in the highest. */
        const uint32_t bin =
            channel == 0 ? 1 : length / 2 - 1 - (channel > 1) * random_below(length / 2 - 1);
        for (size_t n = 0; n < length; n++)
            tile[n * OC_TILE_CHANNELS + channel] = samples[n] =
                (float)(random_between(-1, 1) + cos(2 * M_PI * bin * (double)n / length + 1));
        require_ok(oc_real_fft_once(length, samples, spectrum));
        for (uint32_t k = 1; k < length / 2; k++)
            expected[channel] =
                fmax(expected[channel], pow(hypotf(spectrum[k].re, spectrum[k].im), 2));
    }
    float powers[OC_TILE_CHANNELS];
    require_ok(oc_make_tile_roots(length, &roots));
    oc_find_peak_powers(roots, length, tile, powers);
    for (size_t channel = 0; channel < OC_TILE_CHANNELS; channel++)
        require(fabs(powers[channel] / expected[channel] - 1) < 1e-5,
                "channel %zu of %u: %g, not %g", channel, length, powers[channel],
                expected[channel]);
    free(roots);
    free(tile);
    oc_free_pages(samples);
    oc_free_pages(spectrum);
}

TEST(each_channel_gets_its_own_highest_power) {
    for (uint32_t length = 256; length <= 8192; length *= 2)
        require_powers(length);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_channel_gets_its_own_highest_power)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
