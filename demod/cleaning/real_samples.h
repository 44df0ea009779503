/* The samples of a series that are neither padding nor masked, end to end. Each step of cleaning
 * works on these alone, so none of them has to skip gaps. */
#ifndef OC_REAL_SAMPLES_H
#define OC_REAL_SAMPLES_H

#include "demod/cleaning/padding.h"
#include "wrappers/status.h"

#include <stdbool.h>

/* A run of real samples that may be a fault. `height` is its largest distance from the level around
 * it, or for a step the change of level; it is negative downwards. */
typedef struct {
    uint32_t first, end;
    float height;
} oc_event;

/* All zeros is an empty list. Release `items` with free(). */
typedef struct {
    oc_event *items;
    uint32_t count, capacity;
} oc_events;

oc_status oc_add_event(oc_events *events, oc_event event);
void oc_sort_events(oc_events *events);

/* Sorts the events, and makes one of those that touch or overlap. */
void oc_join_events(oc_events *events);

typedef struct {
    float *values; /* with room for the whole series */
    uint32_t count;
    oc_stretch *stretches; /* where they lie in the series */
    uint32_t *offsets;     /* of each stretch within `values` */
    uint32_t stretch_count;
    double sample_us;
    uint32_t mean_log; /* each value stands for 2 to this power samples; see outline.h */
} oc_real_samples;

/* Copies the stretches, up to `end`, into `values`. Free the result in any case. */
oc_status oc_gather_real_samples(const float *series, const oc_stretch *stretches,
                                 uint32_t stretch_count, uint32_t end, float *values,
                                 oc_real_samples *real);
void oc_real_samples_free(oc_real_samples *real);

/* The stretch that holds `values[index]`, and that sample's place in the series. */
uint32_t oc_stretch_of(const oc_real_samples *real, uint32_t index);
uint32_t oc_series_index(const oc_real_samples *real, uint32_t index);

/* Takes out the samples of events that are in order and do not overlap. */
oc_status oc_mask_events(oc_real_samples *real, const oc_events *events);

/* The mean of `values` from `first` up to `end`. */
double oc_mean_between(const oc_real_samples *real, uint32_t first, uint32_t end);

/* The mean of each whole block of `values`. Release `*means` with free(). */
oc_status oc_list_block_means(const oc_real_samples *real, uint32_t block_samples, float **means);

#endif
