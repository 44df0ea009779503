/* Finds a spectrum's peaks: screens the harmonic sums, and confirms the survivors. */
#ifndef OC_CPU_PEAKS_H
#define OC_CPU_PEAKS_H

#include "kernels/cpu/spectrum.h"

/* `toplist` holds only earlier templates. `witness` may be NULL. */
void oc_cpu_find_peaks(oc_cpu_spectrum *spectrum, oc_thresholds thresholds, uint32_t template_id,
                       oc_toplist *toplist, oc_witness *witness);

#endif
