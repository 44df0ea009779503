/* Sifts the stored rows of one beam across its trial DMs, as orbitcomb-beam does. */
#ifndef OC_BEAM_SIGNALS_H
#define OC_BEAM_SIGNALS_H

#include "server/sql.h"

/* Makes the temporary table `signals` (search_id, rank, dm_count, dm_low, dm_high, is_undispersed),
 * in which each signal's best row stands for it. */
oc_status oc_start_beam_signals(oc_database *database);

/* Adds the beam's best `limit` signals to that table, unless they are there. */
oc_status oc_add_beam_signals(oc_database *database, int64_t beam_id, double tolerance_bins,
                              uint32_t limit);

#endif
