#include "library/slow_lengths.h"

#include "demod/method.h"
#include "kernels/cpu/plan.h"
#include "wrappers/log.h"

/* A library transforms this many points, over all the templates, in about a second. */
static const double least_slow_points = 5e7;

static bool is_fast(const oc_settings *settings, uint32_t sample_count, double sample_us) {
    oc_sizes sizes;
    oc_two_pass_shape shape;
    return oc_compute_sizes(settings, sample_count, sample_us, &sizes) == OC_OK &&
           oc_cpu_shape_find(sizes.fft_length, sample_count, &shape);
}

/* The first fast count from the series' own up to twice that, or else 0. */
static uint32_t next_fast_count(const oc_settings *settings, const oc_sizes *sizes) {
    const double most = fmin(2.0 * sizes->sample_count, settings->method->most_samples);
    for (uint32_t count = sizes->sample_count; count <= most;
         count = (uint32_t)oc_quick_fft_length(count + 1))
        if (is_fast(settings, count, sizes->sample_us))
            return count;
    return 0;
}

void oc_warn_of_slow_length(const oc_planned_series *series) {
    const oc_sizes *sizes = &series->sizes;
    /* A length that is quick but too short for the tuned FFT suits a library well enough. */
    if ((double)sizes->fft_length * series->bank.count < least_slow_points ||
        oc_quick_fft_length(sizes->fft_length) == sizes->fft_length ||
        is_fast(&series->settings, sizes->sample_count, sizes->sample_us))
        return;
    /* A padding such as 1.3 spoils every length. */
    oc_settings settings = series->settings;
    settings.padding = ceilf(4 * settings.padding) / 4;
    const uint32_t count = next_fast_count(&settings, sizes);
    if (count == 0)
        return;
    char padding[48] = "", length[128] = "";
    if (settings.padding != series->settings.padding)
        snprintf(padding, sizeof padding, "give --padding %g%s", settings.padding,
                 count == sizes->sample_count ? "" : " and ");
    if (count != sizes->sample_count)
        snprintf(length, sizeof length, "pad the series with orbitcomb-tool convert --length %u",
                 count);
    oc_log(OC_LOG_WARNING,
           "%s: an FFT of %u points can make this search many times slower than need be; %s%s",
           series->name, sizes->fft_length, padding, length);
}
