/* The best candidates of all searches, grouped by beam and frequency across trial DMs. */
#ifndef OC_GROUPS_H
#define OC_GROUPS_H

#include "server/sql.h"
#include "wrappers/os/paths.h"

typedef struct {
    double tolerance_bins; /* a bin is one cycle in the observation */
    double least_significance;
    uint32_t limit;
    oc_text_list catalogue_paths; /* of known pulsars */
    double beam_radius_deg;       /* how far from a beam's centre a pulsar can show in it */
    uint32_t interference_beams;  /* a signal in so many beams beyond that is interference */
    bool sifts;                   /* a group is then a signal of beam/sifting.h */
} oc_grouping;

/* The best row that is in no group yet starts one, which takes the beam's rows within the
 * tolerance, or else those that sifting gives it. Fills the temporary table `best` (search_id,
 * rank, dm_count, dm_low, dm_high, mark), best first. The mark is a known pulsar's name,
 * "interference" or NULL. */
oc_status oc_find_groups(oc_database *database, oc_grouping grouping);

/* Those groups, to follow a SELECT's columns. */
#define OC_FROM_GROUPS                                                                             \
    " FROM best CROSS JOIN candidates USING (search_id, rank) JOIN searches ON searches.id = "     \
    "search_id "                                                                                   \
    "JOIN beams ON beams.id = searches.beam_id ORDER BY best.rowid"
/* A column that lists this expression for each valid result of the job that found the row. */
#define OC_FINDERS(each)                                                                           \
    "(SELECT group_concat(" each ", ', ') FROM results WHERE results.job_id = candidates.job_id)"

#endif
