/* The options that decide a search's rows. */
#ifndef OC_SETTINGS_H
#define OC_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

/* docs/algorithm.md defines the first, and docs/precise.md the second. */
typedef enum { OC_METHOD_BRP4, OC_METHOD_PRECISE } oc_method;

typedef struct {
    float max_frequency_hz; /* of the fundamental */
    float false_alarm;      /* probability for one spectrum */
    float padding;          /* FFT length over sample count */
    uint32_t box_bins;      /* width of the running median */
    bool whiten;
    oc_method method;
} oc_settings;

static const oc_settings oc_default_settings = {
    .max_frequency_hz = 250, .false_alarm = 0.04f, .padding = 1, .box_bins = 1000};

static const oc_settings oc_default_precise_settings = {.max_frequency_hz = 1000,
                                                        .false_alarm = 0.04f,
                                                        .padding = 2,
                                                        .box_bins = 1000,
                                                        .whiten = true,
                                                        .method = OC_METHOD_PRECISE};

#endif
