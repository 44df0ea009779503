/* How long a template takes, from the times at which batches come back. A batch can come back
 * together with the next one, so the figure is an average over the last few. */
#ifndef OC_PACE_H
#define OC_PACE_H

#include "wrappers/os/clock.h"

#include <stdint.h>

/* All zeros knows nothing yet. */
typedef struct {
    double template_count, seconds; /* in which earlier batches weigh less and less */
    double since_seconds;
} oc_pace;

static inline void oc_pace_start(oc_pace *pace) {
    pace->since_seconds = oc_now_seconds();
}

static inline void oc_pace_add(oc_pace *pace, uint32_t template_count) {
    const double memory = 0.75, now = oc_now_seconds();
    *pace = (oc_pace){memory * pace->template_count + template_count,
                      memory * pace->seconds + now - pace->since_seconds, now};
}

/* It is 0 before the first batch. */
static inline double oc_seconds_per_template(const oc_pace *pace) {
    return pace->template_count > 0 ? pace->seconds / pace->template_count : 0;
}

#endif
