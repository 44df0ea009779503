/* Finds a spectrum's peaks: screens the harmonic sums, and confirms the survivors. */
#ifndef OC_CPU_PEAKS_H
#define OC_CPU_PEAKS_H

#include "kernels/cpu/spectrum.h"

/* `toplist` holds only earlier templates. `witness` may be NULL. */
void oc_cpu_find_peaks(oc_cpu_spectrum *spectrum, oc_thresholds thresholds, uint32_t template_id,
                       oc_toplist *toplist, oc_witness *witness);

/* Returns false to stop. */
typedef bool oc_sum_function(void *context, uint32_t level, oc_peak peak);

/* Passes on every sum that counts and is above the thresholds. Returns false if it was stopped, or
 * gave up because the bytes let too many sums survive. */
bool oc_cpu_visit_sums(oc_cpu_spectrum *spectrum, oc_thresholds thresholds, uint32_t most_survivors,
                       oc_sum_function *visit, void *context);

/* One sum, to the last bit as the functions above have it. */
float oc_cpu_sum(const oc_cpu_spectrum *spectrum, uint32_t level, uint32_t highest_bin);

#endif
