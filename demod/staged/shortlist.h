/* Chooses the few templates with which the whole series is searched at the end. */
#ifndef OC_SHORTLIST_H
#define OC_SHORTLIST_H

#include "demod/staged/follow_up.h"
#include "demod/templates/bank.h"

/* Goes through the finalists from about the most significant down. Each that the signals before it
 * do not explain is refined, and its motion is appended to `shortlist`, with a clock that starts
 * with the series, until that has `most_templates`. The outcome is the same for any number of
 * threads. */
oc_status oc_make_shortlist(const oc_follow_up *follow_up, const oc_staged_signal *finalists,
                            uint32_t finalist_count, uint32_t most_templates, oc_poller poller,
                            oc_bank *shortlist);

#endif
