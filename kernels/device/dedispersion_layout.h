/* What the host and the kernel of dedispersion must agree on. Every device runs groups of 64. */
#ifndef OC_DEDISPERSION_LAYOUT_H
#define OC_DEDISPERSION_LAYOUT_H

#define OC_DEDISPERSION_THREADS 64
#define OC_SAMPLES_PER_THREAD 16

#define OC_CHECKED_SUMS 5 /* of each trial in each launch */
#define OC_CHECKED_SAMPLE(sample_count, index)                                                     \
    (((sample_count)-1) * (index) / (OC_CHECKED_SUMS - 1))

#endif
