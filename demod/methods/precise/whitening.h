/* The precise method's whitening; docs/design/precise.md defines it. */
#ifndef OC_PRECISE_WHITENING_H
#define OC_PRECISE_WHITENING_H

#include "demod/search/task.h"

oc_status oc_whiten_precisely(const oc_task *task, unsigned thread_count, float *whitened);

/* What a GPU's version of it shares. */
enum { OC_ZAPPED_NOISE_SEED = 1 };
/* Those of the whitening's own transform. */
oc_status oc_whitening_sizes(const oc_task *task, oc_sizes *sizes);
/* Writes the samples that are transformed into an array of zeros. Free the stretches in any case.
 */
oc_status oc_take_real_samples(const oc_task *task, float *samples, oc_cleaned *real);
/* Of each part of the noise that fills a zapped bin. */
double oc_zapped_noise_sigma(const oc_sizes *whitening_sizes, const oc_cleaned *real);

#endif
