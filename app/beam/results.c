#include "app/beam/results.h"

#include "demod/candidates/significance.h"
#include "followup/export/exports.h"
#include "followup/report/beam_page.h"
#include "wrappers/log.h"
#include "wrappers/os/folders.h"

#include <stdlib.h>

enum { SHOWN_ROWS = 10 };

typedef struct {
    const char *folder;
    oc_beam_candidates candidates;
    oc_data_table *table;
    oc_beam_followup followup;
} results;

static oc_path path_in(const results *all, const char *name) {
    return oc_path_of("%s/%s", all->folder, name);
}

static oc_path row_path(const results *all, uint32_t number, const char *suffix) {
    return oc_path_of("%s/" OC_FOLDED_ROW_FORMAT, all->folder, number, suffix);
}

/* What an earlier search wrote about its rows must not stand beside this one's table. */
static void remove_earlier_folds(const results *all) {
    oc_remove_file(path_in(all, OC_BEAM_PAGE_NAME).text);
    oc_remove_file(path_in(all, OC_FOLDED_TABLE_NAME).text);
    oc_remove_file(path_in(all, OC_PULSARX_LIST_NAME).text);
    for (uint32_t number = 1; number <= OC_MAX_CANDIDATES; number++) {
        oc_remove_file(row_path(all, number, "png").text);
        oc_remove_file(row_path(all, number, "par").text);
    }
}

static oc_status write_exports(const results *all) {
    const oc_beam *beam = all->followup.beam;
    oc_export_list list = {beam->header, beam->name, .count = all->followup.count};
    list.raw.unpadded_count =
        (uint32_t)round(beam->trials->span_s / (beam->header.sample_us * 1e-6));
    for (uint32_t index = 0; index < list.count; index++) {
        const oc_folded_signal *signal = &all->followup.signals[index];
        const oc_beam_candidate *candidate = signal->candidate;
        list.rows[index] = (oc_exported_row){
            &signal->header, beam->has_filterbank ? beam->name : candidate->trial->path,
            &signal->refined, candidate->best.significance_after_trials};
        OC_TRY(oc_export_par(row_path(all, signal->refined.row_number, "par").text, &signal->header,
                             &signal->refined));
    }
    OC_TRY(oc_export_csv(path_in(all, OC_FOLDED_TABLE_NAME).text, &list));
    return oc_export_pulsarx(path_in(all, OC_PULSARX_LIST_NAME).text, &list, beam->has_filterbank);
}

static void print_best(const oc_beam_candidates *candidates) {
    printf("%4s %14s %9s %6s %9s %12s  %s\n", "", "frequency/Hz", "DM", "sigma", "harmonics",
           "acceleration", "verdict");
    for (uint32_t index = 0; index < candidates->count && index < SHOWN_ROWS; index++) {
        const oc_beam_candidate *candidate = &candidates->items[index];
        const oc_assessed_row *best = &candidate->best;
        printf("%4u %14.6f %9.2f %6.1f %9u %12.4g  %s%s%s\n", index + 1, best->observed_hz,
               candidate->trial->dm.dm, oc_gaussian_sigma(best->significance_after_trials),
               best->row.harmonics, best->acceleration_m_s2,
               oc_beam_verdict_name(candidate->verdict), candidate->known.pulsar ? ": " : "",
               oc_printable(candidate->known.label).text);
    }
}

/* The table comes first, so that no failure of the folding or the plotting can lose it. */
static oc_status write_results(const oc_beam_command *command, oc_beam *beam,
                               oc_known_pulsars pulsars, results *all) {
    oc_enter_stage(&beam->clock, "sifting");
    OC_TRY(oc_rank_beam(beam, pulsars, &all->candidates));
    OC_TRY(oc_tabulate_beam(&all->candidates, &all->table));
    remove_earlier_folds(all);
    OC_TRY(oc_data_table_write_csv(path_in(all, OC_BEAM_TABLE_NAME).text, all->table));
    if (!command->hides_best_rows)
        print_best(&all->candidates);
    fflush(stdout);
    OC_TRY(oc_make_folder(path_in(all, OC_FOLDED_FOLDER).text));
    oc_enter_stage(&beam->clock, "folding");
    OC_TRY(oc_follow_up_beam(beam, &all->candidates, command->folded_count, &all->followup));
    OC_TRY(write_exports(all));
#if OC_WITH_REPORT
    oc_enter_stage(&beam->clock, "page");
    OC_TRY(oc_write_beam_page(all->folder, &all->followup));
    oc_log(OC_LOG_INFO, "Wrote %s and %s", path_in(all, OC_BEAM_TABLE_NAME).text,
           path_in(all, OC_BEAM_PAGE_NAME).text);
#else
    oc_log(OC_LOG_WARNING, "there is no page, since this build was made without giza");
#endif
    return OC_OK;
}

oc_status oc_write_beam_results(const oc_beam_command *command, oc_beam *beam,
                                oc_known_pulsars pulsars) {
    results all = {command->folder};
    const oc_status status = write_results(command, beam, pulsars, &all);
    free(all.followup.signals);
    oc_data_table_free(all.table);
    oc_beam_candidates_free(&all.candidates);
    return status;
}
