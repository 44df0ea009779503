/* The options that decide a search's rows. */
#ifndef OC_SETTINGS_H
#define OC_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    float max_frequency_hz; /* of the fundamental */
    float false_alarm;      /* probability for one spectrum */
    float padding;          /* FFT length over sample count */
    uint32_t box_bins;      /* width of the running median */
    bool whiten;
} oc_settings;

static const oc_settings oc_default_settings = {
    .max_frequency_hz = 250, .false_alarm = 0.04f, .padding = 1, .box_bins = 1000};

#endif
