/* A time in the unit that suits it, for messages. */
#ifndef OC_DURATIONS_H
#define OC_DURATIONS_H

typedef struct {
    double amount;
    const char *unit;
} oc_duration;

static inline oc_duration oc_duration_of(double seconds) {
    return seconds < 2 * 60      ? (oc_duration){seconds, "s"}
           : seconds < 2 * 3600  ? (oc_duration){seconds / 60, "minutes"}
           : seconds < 2 * 86400 ? (oc_duration){seconds / 3600, "hours"}
                                 : (oc_duration){seconds / 86400, "days"};
}

#endif
