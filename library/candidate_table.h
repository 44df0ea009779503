/* A search's rows as a table that describes itself: --table, the terminal and the library share it.
 */
#ifndef OC_CANDIDATE_TABLE_H
#define OC_CANDIDATE_TABLE_H

#include "demod/candidates/candidates.h"
#include "demod/candidates/isolation.h"
#include "demod/search/backend.h"
#include "demod/trials/trials.h"
#include "formats/text/data_table.h"
#include "library/search_plan.h"

/* Sifting takes time in proportion to the rows times the peaks. */
enum { OC_MOST_TABLE_ROWS = 10000 };

/* An empty list with room for a table's rows. Release its rows with free(). */
oc_status oc_new_table_rows(oc_row_list *list);

/* What the columns need beyond the rows. Those that lack it stay unknown. */
typedef struct {
    const oc_planned_series *series; /* or NULL, and then so are the others */
    const oc_trials *trials;
    const float *prepared; /* the series as it was searched, after any whitening */
    /* An engine may lend these in its place. */
    oc_rest_spectrum at_rest;
    double event_count;
} oc_table_sources;

/* Release the table in any case. */
oc_status oc_tabulate_candidates(const oc_row_list *list, oc_table_sources sources,
                                 oc_data_table **table);

/* The same for a member of the plan that the engine has loaded, unless the list is empty. */
oc_status oc_tabulate_search(const oc_row_list *list, const oc_planned_series *series,
                             const oc_trials *trials, oc_engine *engine, oc_data_table **table);

/* The two halves of that, for a table of rows from several series. Release `*rows` with free(), in
 * any case. */
oc_status oc_assess_search(const oc_row_list *list, const oc_planned_series *series,
                           const oc_trials *trials, oc_engine *engine, oc_assessed_row **rows);
oc_status oc_set_candidate_cells(oc_data_table *table, size_t index, const oc_assessed_row *found,
                                 double dm_pc_per_cm3);

#endif
