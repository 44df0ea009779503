/* The settings that decide a search's rows. */
#ifndef OC_SETTINGS_H
#define OC_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct oc_method oc_method;

typedef struct {
    float max_frequency_hz; /* of the fundamental */
    float false_alarm;      /* probability for one spectrum */
    float padding;          /* FFT length over sample count */
    uint32_t box_bins;      /* width of the running median */
    bool whiten;
    const oc_method *method;
    /* These two matter only to a method that cleans. */
    float min_frequency_hz; /* of the fundamental; 0 leaves it to the method */
    bool skips_cleaning;
    /* The whitening takes a faster FFT, which can change a power's last digit. So no option sets
     * this, and no file stores it. It is for rows that only have to agree within rounding. */
    bool whitens_in_blocks;
} oc_settings;

#endif
