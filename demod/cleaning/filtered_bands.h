/* Finds the bands that were filtered out of a series before it came to us. Whitening would raise
 * their rounding errors to the level of the noise, and the bins beside them far above it. */
#ifndef OC_FILTERED_BANDS_H
#define OC_FILTERED_BANDS_H

#include "demod/cleaning/zapping.h"

typedef struct {
    oc_zaplist bands; /* free them in any case */
    /* Mean powers: the least that counts as noise, and one that 95% of the spectrum is below. */
    double least_level, high_level;
} oc_filtered_bands;

oc_status oc_find_filtered_bands(const oc_complex *spectrum, const oc_sizes *sizes,
                                 oc_filtered_bands *filtered);

/* For a long spectrum that lies elsewhere. The first lists the bins at which its probes start, and
 * returns their count. The second takes the probes end to end, and sets only the levels. There is
 * no band unless some block of bins averages less than the least level. */
enum { OC_LEVEL_PROBE_BINS = 64, OC_MOST_LEVEL_PROBES = 256, OC_FILTERED_BLOCK_BINS = 8 };
uint32_t oc_list_level_probes(uint32_t bin_count, uint32_t firsts[OC_MOST_LEVEL_PROBES]);
void oc_measure_levels(const oc_complex *bins, uint32_t bin_count, oc_filtered_bands *filtered);

#endif
