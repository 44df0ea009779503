/* A search method: one table of everything in which methods differ. Code outside demod/methods/
 * calls these operations and reads these properties, and never asks which method it has. */
#ifndef OC_METHOD_H
#define OC_METHOD_H

#include "demod/sizes.h"
#include "wrappers/status.h"

typedef struct oc_task oc_task;
typedef struct oc_template oc_template;
typedef struct oc_peak oc_peak;
typedef struct oc_template_peaks oc_template_peaks;
typedef struct oc_row_list oc_row_list;
typedef struct oc_candidates oc_candidates;

/* How a template picks its samples; demod/resampling/ defines each map, and every back end has it.
 */
typedef enum { OC_MAP_FLOAT, OC_MAP_FIXED_POINT } oc_map_kind;

/* How peaks become rows. It decides what rounding can do to a result, so the validator has rules
 * for each. */
typedef enum {
    OC_RANKING_BY_FREQUENCY,    /* the best peak of each fundamental bin is a row */
    OC_RANKING_SIFTED,          /* a peak is a row unless the rows before it explain its power */
    OC_RANKING_SIFTED_BY_LINES, /* the same, but a sum that joins unrelated lines is none */
} oc_ranking;

struct oc_method {
    const char *name;
    uint32_t revision;     /* from 1. Revisions share a name, and each one's rows never change. */
    const char *full_name; /* which tells revisions apart */
    uint32_t number; /* its index in oc_methods. Hashes and parts store it, so it never changes. */
    oc_settings defaults;

    uint32_t most_samples;
    /* Adapts the settings to a series that is no workunit, and so has an arbitrary scale and
     * length. It is NULL if they suit any series. */
    void (*adapt_settings)(uint32_t sample_count, double sample_us, bool may_change_box,
                           oc_settings *settings);
    oc_status (*compute_sizes)(const oc_settings *settings, uint32_t sample_count, double sample_us,
                               oc_sizes *sizes);
    const char *empty_band_advice; /* how to get a frequency to search, where there is none */
    uint32_t level_count;          /* OC_LEVELS if it takes long sums, and else OC_SHORT_LEVELS */
    /* Whether its whitening first takes the faults out of the series. Such a method also takes a
     * lowest frequency, and fills in the task's record. */
    bool cleans;

    /* Writes the task's series with a flat spectrum and without its zapped bands. */
    oc_status (*whiten)(const oc_task *task, unsigned thread_count, float *whitened);
    bool whitens_on_gpus;       /* which have kernels for the same whitening */
    bool keeps_low_frequencies; /* so that its whitening can serve for folding too */
    /* The chance that this sum of whitened noise passes `threshold`, over that for ideal noise. It
     * is NULL if that is 1. */
    double (*false_alarm_factor)(const oc_sizes *sizes, uint32_t level, uint32_t highest_bin,
                                 double threshold);

    oc_map_kind map_kind;
    /* Refuses a template that the map cannot follow, and rounds one that it can as the map does. */
    oc_status (*adopt_template)(const oc_sizes *sizes, oc_template *motion);

    uint32_t toplist_length;
    oc_ranking ranking;
    double (*peak_frequency_hz)(const oc_sizes *sizes, uint32_t level, const oc_peak *peak);
    double (*significance)(uint32_t harmonics, double sum);
    /* Fills the list with as many rows as it has room for. With more room, the same rows come
     * first. */
    oc_status (*select_rows)(const oc_template_peaks *peaks, const oc_sizes *sizes,
                             float false_alarm, oc_row_list *list);
    bool is_sifted;             /* so that rounding can change which peaks become rows */
    uint32_t most_result_bytes; /* of a part, which lists its whole toplist */
};

static inline oc_status oc_compute_sizes(const oc_settings *settings, uint32_t sample_count,
                                         double sample_us, oc_sizes *sizes) {
    return settings->method->compute_sizes(settings, sample_count, sample_us, sizes);
}

#endif
