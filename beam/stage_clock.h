/* Shares out one thread's time among the stages that it goes through. */
#ifndef OC_STAGE_CLOCK_H
#define OC_STAGE_CLOCK_H

#include "demod/search/backend.h"

/* Start it with zeros. */
typedef struct {
    oc_stage_times times;
    const char *stage;
    double since_seconds;
} oc_stage_clock;

/* Returns the stage that ends here. The time in a NULL stage is not counted. */
static inline const char *oc_enter_stage(oc_stage_clock *clock, const char *stage) {
    const char *ended = clock->stage;
    oc_stage_lap(&clock->times, ended, &clock->since_seconds);
    clock->stage = stage;
    return ended;
}

/* Both must have gone through their stages in the same order. */
static inline void oc_add_stage_times(oc_stage_times *total, const oc_stage_times *part) {
    for (int stage = 0; stage < OC_MAX_STAGES && part->names[stage]; stage++) {
        total->names[stage] = part->names[stage];
        total->seconds[stage] += part->seconds[stage];
    }
}

#endif
