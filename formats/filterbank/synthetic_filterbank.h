/* Writes generated test data as a SIGPROC filterbank. */
#ifndef OC_SYNTHETIC_FILTERBANK_H
#define OC_SYNTHETIC_FILTERBANK_H

#include "demod/simulation/synthesis.h"

#include <stdio.h>

/* It has 64 channels of 8 bits round 1400 MHz. The pulsars have the recipe's DM, and the other
 * signals none. Each has its amplitude in the sum of the channels at its own DM. */
oc_status oc_synthesise_filterbank(const oc_recipe *recipe, const char *path);

/* The rest is for a caller that makes spectra of 8 bits in its own way. */
typedef struct {
    uint32_t channel_count;
    double top_mhz, channel_mhz;
} oc_synthetic_band;

void oc_put_filterbank_header(FILE *stream, const oc_recipe *recipe, oc_synthetic_band band);

/* How many samples the recipe's pulsars come later in this channel than in the highest. */
uint32_t oc_synthetic_delay(const oc_recipe *recipe, oc_synthetic_band band, uint32_t channel);

#endif
