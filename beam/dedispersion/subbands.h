/* Dedispersion on a CPU, in two steps. Across a narrow subband, many DMs have exactly the same
 * delays but for a common shift. So the subband is summed once for each such pattern of delays, and
 * each trial then adds up its own pattern's sum from every subband. No delay is rounded for that,
 * so the trials are those of the plain version. */
#ifndef OC_SUBBANDS_H
#define OC_SUBBANDS_H

#include "beam/dedispersion/channel_sums.h"
#include "beam/dedispersion/dedisperser.h"

oc_status oc_dedisperse_in_subbands(oc_channel_adder adder, unsigned thread_count,
                                    const oc_window *window, const oc_dedispersion *work);

#endif
