/* What a user asks of orbitcomb-beam. */
#ifndef OC_BEAM_COMMAND_LINE_H
#define OC_BEAM_COMMAND_LINE_H

#include "library/beam/beam_search.h"

typedef enum { OC_NO_TRIAL_FILES, OC_DAT_TRIALS, OC_BIN4_TRIALS, OC_BINARY_TRIALS } oc_trial_format;

typedef struct {
    oc_request search;
    oc_text_list inputs, catalogues;
    const char *folder;
    uint32_t folded_count;
    uint32_t trial_format; /* an oc_trial_format */
    bool pads_trials;      /* workunits get the next length that is fast for any method */
    oc_beam_part part;
    bool is_part, joins, debug;
    bool hides_best_rows; /* for a caller that has other use for standard output */
    double checkpoint_interval_seconds;
} oc_beam_command;

static inline oc_beam_command oc_default_beam_command(void) {
    return (oc_beam_command){oc_default_request, .folded_count = 10, .part = oc_whole_beam,
                             .checkpoint_interval_seconds = 10};
}

/* Free the two lists' items in any case. */
oc_status oc_parse_beam_command(int argc, char **argv, oc_beam_command *command, bool *answered);

/* The suffix of a trial's file, without its dot. */
const char *oc_trial_suffix(oc_trial_format format);

#endif
