#include "library/candidate_table.h"

#include "demod/candidates/observed_peaks.h"
#include "demod/candidates/significance.h"
#include "demod/sparse_noise.h"
#include "library/template_table.h"
#include "wrappers/log.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

typedef struct {
    oc_table_sources sources;
    double span_s;            /* of the series, less any final padding */
    oc_rest_spectrum at_rest; /* made when the first row needs it */
    oc_trials trials;         /* the sources', with this series' count of events */
} assessor;

oc_status oc_new_table_rows(oc_row_list *list) {
    *list = (oc_row_list){.capacity = OC_MOST_TABLE_ROWS};
    OC_NEW(list->rows, list->capacity);
    return OC_OK;
}

static oc_status assess_row(assessor *self, const oc_candidate *row, oc_assessed_row *found) {
    *found = (oc_assessed_row){
        *row, .observed_hz = row->frequency_hz,
        .significance_after_trials =
            self->sources.trials ? oc_significance_after_trials(&self->trials, row) : NAN};
    if (oc_is_isolated(&row->motion))
        return OC_OK;
    found->needs_motion = true;
    found->observed_hz = found->acceleration_m_s2 = NAN;
    if (!self->sources.series)
        return OC_OK;
    if (!self->at_rest.amplitudes)
        OC_TRY(oc_rest_spectrum_make(&self->sources.series->sizes, self->sources.prepared,
                                     &self->at_rest));
    found->observed_hz =
        row->frequency_hz / (1 + oc_measure_doppler(&row->motion, self->span_s).mean);
    found->needs_motion = oc_needs_motion(&self->at_rest, row, found->observed_hz);
    found->acceleration_m_s2 =
        found->needs_motion ? oc_mean_acceleration_m_s2(&row->motion, self->span_s) : 0;
    return OC_OK;
}

static oc_status assess_rows(const oc_row_list *list, oc_table_sources sources,
                             oc_assessed_row **rows) {
    OC_NEW(*rows, list->count);
    if (list->count == OC_MOST_TABLE_ROWS)
        oc_log(OC_LOG_WARNING,
               "the table ends at its limit of %d rows; a lower --false-alarm leaves fewer",
               OC_MOST_TABLE_ROWS);
    assessor self = {sources, .at_rest = sources.at_rest};
    if (sources.series && list->count > 0) {
        self.span_s = oc_unpadded_s(sources.series);
        self.trials = *sources.trials;
        if (sources.series->settings.whiten)
            self.trials.event_count =
                sources.prepared
                    ? oc_count_events(sources.prepared, sources.series->sizes.sample_count)
                    : sources.event_count;
    }
    oc_status status = OC_OK;
    for (uint32_t index = 0; index < list->count && status == OC_OK; index++)
        status = assess_row(&self, &list->rows[index], &(*rows)[index]);
    if (!sources.at_rest.amplitudes)
        oc_free_pages(self.at_rest.amplitudes);
    return status;
}

oc_status oc_assess_search(const oc_row_list *list, const oc_planned_series *series,
                           const oc_trials *trials, oc_engine *engine, oc_assessed_row **rows) {
    *rows = NULL;
    oc_table_sources lent = {series, trials};
    if (list->count > 0 && engine->backend->lend_rest_spectrum)
        OC_TRY(engine->backend->lend_rest_spectrum(engine, &lent.at_rest, &lent.event_count));
    if (lent.at_rest.amplitudes)
        return assess_rows(list, lent, rows);
    oc_inspection loaded = {0};
    OC_NEW_PAGES(loaded.series, series->sizes.sample_count);
    oc_status status =
        list->count ? engine->backend->inspect(engine, &oc_isolated_template, &loaded) : OC_OK;
    if (status == OC_OK)
        status = assess_rows(list, (oc_table_sources){series, trials, loaded.series}, rows);
    oc_free_pages(loaded.series);
    return status;
}

static const char *motion_name(const oc_template *motion) {
    if (!motion)
        return "isolated";
    return motion->kind == OC_TEMPLATE_ORBIT ? "orbit" : "acceleration";
}

oc_status oc_set_candidate_cells(oc_data_table *table, size_t index, const oc_assessed_row *found,
                                 double dm_pc_per_cm3) {
    const oc_candidate *row = &found->row;
    const oc_template *motion = found->needs_motion ? &row->motion : NULL;
    const double after_trials = found->significance_after_trials;
    const oc_cell cells[] = {
        {"row", (double)index + 1},
        {"frequency_hz", motion ? row->frequency_hz : found->observed_hz},
        {"observed_frequency_hz", found->observed_hz},
        {"dm_pc_cm3", dm_pc_per_cm3},
        {"harmonics", row->harmonics},
        {"power", row->power},
        {"significance", row->significance},
        {"significance_after_trials", after_trials},
        {"sigma", isnan(after_trials) ? NAN : oc_gaussian_sigma(after_trials)},
        {"sigma_one_trial", oc_gaussian_sigma(row->significance)},
        {"motion", .text = motion_name(motion)},
    };
    OC_TRY(oc_set_cells(table, index, cells, OC_COUNT_OF(cells)));
    OC_TRY(oc_set_template_cells(table, index, motion, found->acceleration_m_s2));
    return oc_set_cells(table, index, &(oc_cell){"search_frequency_hz", row->frequency_hz}, 1);
}

static oc_status tabulate(const oc_assessed_row *rows, uint32_t count,
                          const oc_planned_series *series, oc_data_table **table) {
    const double dm_pc_per_cm3 = series ? series->observation.dm_pc_per_cm3 : NAN;
    OC_TRY(oc_data_table_new(count, table));
    if (count == 0) /* an empty table has its columns too */
        return oc_set_candidate_cells(*table, 0, &(oc_assessed_row){0}, dm_pc_per_cm3);
    for (uint32_t index = 0; index < count; index++)
        OC_TRY(oc_set_candidate_cells(*table, index, &rows[index], dm_pc_per_cm3));
    return OC_OK;
}

oc_status oc_tabulate_candidates(const oc_row_list *list, oc_table_sources sources,
                                 oc_data_table **table) {
    *table = NULL;
    oc_assessed_row *rows;
    oc_status status = assess_rows(list, sources, &rows);
    if (status == OC_OK)
        status = tabulate(rows, list->count, sources.series, table);
    free(rows);
    return status;
}

oc_status oc_tabulate_search(const oc_row_list *list, const oc_planned_series *series,
                             const oc_trials *trials, oc_engine *engine, oc_data_table **table) {
    *table = NULL;
    oc_assessed_row *rows;
    oc_status status = oc_assess_search(list, series, trials, engine, &rows);
    if (status == OC_OK)
        status = tabulate(rows, list->count, series, table);
    free(rows);
    return status;
}
