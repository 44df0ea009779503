/* Takes a spectrum's rows through pass two, and puts their screening bytes into bin order. */
#ifndef OC_SECOND_PASS_H
#define OC_SECOND_PASS_H

#include "kernels/cpu/spectrum.h"

/* `byte_scale` is for the powers as the rows hold them. Returns false after an overflow. */
bool oc_transform_rows(oc_cpu_spectrum *spectrum, float byte_scale, oc_stage_times *times,
                       double *since_seconds);

/* Makes the bytes again, from rows that are transformed already. */
void oc_requantise_rows(oc_cpu_spectrum *spectrum, float byte_scale);

#endif
