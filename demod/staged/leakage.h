/* Tells whether a finalist is only another view of signals that are known already: a harmonic, a
 * fraction of the spin, or a part of the same track. */
#ifndef OC_LEAKAGE_H
#define OC_LEAKAGE_H

#include "demod/staged/follower.h"

typedef struct oc_known_signals oc_known_signals;

/* It has room for `capacity` signals. Close it in any case. */
oc_status oc_known_signals_open(const oc_follower *follower, uint32_t capacity,
                                oc_known_signals **known);
void oc_known_signals_close(oc_known_signals *known);

oc_status oc_add_known_signal(oc_known_signals *known, const oc_staged_signal *signal);

/* The significance that remains once all that the known signals may leak into it is taken away. */
double oc_unexplained_significance(const oc_known_signals *known, const oc_staged_signal *signal);

/* The significance without what single harmonics have far above the others. A sum that joins the
 * lines of unrelated signals loses most of it. */
double oc_significance_as_pulse(const oc_known_signals *known, const oc_staged_signal *signal);

#endif
