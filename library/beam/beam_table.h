/* A searched beam's signals, ranked and judged, and their table. */
#ifndef OC_BEAM_TABLE_H
#define OC_BEAM_TABLE_H

#include "beam/sifting.h"
#include "demod/candidates/known_pulsars.h"
#include "formats/text/data_table.h"
#include "library/beam/beam.h"

/* The list has them in this order, but for the first two, which are mixed. */
typedef enum {
    OC_VERDICT_CANDIDATE,
    OC_VERDICT_KNOWN,
    OC_VERDICT_UNCLEAR_DM,
    OC_VERDICT_NOISE,
    OC_VERDICT_INTERFERENCE
} oc_beam_verdict;
const char *oc_beam_verdict_name(oc_beam_verdict verdict);

typedef struct {
    oc_assessed_row best; /* its significance after trials allows for all of the DMs too */
    const oc_beam_trial *trial;
    oc_signal signal;
    uint32_t signal_number; /* as its detections have it */
    oc_beam_verdict verdict;
    oc_pulsar_match known;
} oc_beam_candidate;

typedef struct {
    oc_beam_candidate *items; /* best first */
    uint32_t count;
    oc_detection *detections; /* the rows of all trials */
    uint32_t detection_count;
    uint32_t searched_count; /* of the trials */
} oc_beam_candidates;

/* Gives `tell` the warning of every trial that was skipped and of the first few others, and then a
 * line that counts the rest. */
void oc_tell_trial_warnings(const oc_beam *beam, uint32_t most_count,
                            void (*tell)(void *context, const char *line), void *context);

/* Sifts the rows of the trials that are searched, and logs their warnings. The candidates point
 * into the beam and the pulsars. Free them in any case. */
oc_status oc_rank_beam(const oc_beam *beam, oc_known_pulsars pulsars,
                       oc_beam_candidates *candidates);
void oc_beam_candidates_free(oc_beam_candidates *candidates);

/* Release the table in any case. */
oc_status oc_tabulate_beam(const oc_beam_candidates *candidates, oc_data_table **table);

#endif
