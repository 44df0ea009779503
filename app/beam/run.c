#include "app/beam/run.h"

#include "app/beam/progress.h"
#include "app/beam/results.h"
#include "app/beam/saved_trials.h"
#include "app/beam/trial_files.h"
#include "app/system/output_lock.h"
#include "followup/report/beam_page.h"
#include "formats/lists/pulsar_catalogue.h"
#include "wrappers/log.h"
#include "wrappers/os/clock.h"
#include "wrappers/os/folders.h"
#include "wrappers/process/terminal.h"

#include <stdlib.h>

typedef struct {
    const oc_beam_command *command;
    oc_known_pulsars pulsars;
    oc_beam *beam;
    oc_path part_path;
    oc_output_lock part_lock, results_lock;
    oc_progress_display display;
    double saved_at_seconds;
    uint32_t saved_count;
} beam_run;

oc_status oc_check_for_stop_signal(void *context) {
    (void)context;
    return oc_stop_signal_arrived()
               ? OC_FAIL(OC_STOPPED, "stopped; the same command goes on from here")
               : OC_OK;
}

static oc_status report(void *context, oc_beam_progress progress) {
    beam_run *run = context;
    oc_show_beam_progress(&run->display, progress);
    if (progress.trials_done > run->saved_count &&
        oc_now_seconds() - run->saved_at_seconds >= run->command->checkpoint_interval_seconds) {
        OC_TRY(oc_save_trials(run->part_path.text, run->beam, run->command->part));
        run->saved_at_seconds = oc_now_seconds();
        run->saved_count = progress.trials_done;
    }
    return oc_check_for_stop_signal(NULL);
}

static uint32_t count_unsearched(const oc_beam *beam, oc_beam_part part,
                                 const oc_beam_trial **first) {
    uint32_t count = 0;
    for (uint32_t index = part.index; index < beam->trial_count; index += part.count)
        if (!beam->trials[index].is_searched && count++ == 0)
            *first = &beam->trials[index];
    return count;
}

/* What was finished is saved even after a failure, whose message then stays the one that counts. */
static oc_status search(beam_run *run) {
    const oc_beam_part part = run->command->part;
    oc_beam *beam = run->beam;
    const oc_beam_trial *first = NULL;
    const uint32_t count = count_unsearched(beam, part, &first);
    if (count > 0 && run->command->joins)
        return OC_FAIL(
            OC_ERROR_FILE_KIND,
            "%s: %u of the %u trials are not searched, from number %u (%s) on; every part "
            "must have finished, with the same files and options",
            run->command->folder, count, beam->trial_count, (uint32_t)(first - beam->trials) + 1,
            oc_trial_name(beam, first).text);
    oc_log(OC_LOG_INFO, "Searching %u of the %u DM trials from %g to %g, %u at a time", count,
           beam->trial_count, beam->trials->dm.dm, beam->trials[beam->trial_count - 1].dm.dm,
           beam->memory.searcher_count);
    if (count == 0)
        return OC_OK;
    run->saved_at_seconds = oc_now_seconds();
    const oc_status status = oc_search_beam_trials(beam, part, (oc_beam_reporter){report, run});
    oc_end_beam_progress(&run->display);
    const oc_printable_text cause = oc_printable(oc_error_message());
    const oc_status saving = oc_save_trials(run->part_path.text, beam, part);
    return status == OC_OK ? saving : OC_FAIL(status, "%s", cause.text);
}

static oc_status run_beam(beam_run *run) {
    const oc_beam_command *command = run->command;
    const char *folder = command->folder;
    OC_TRY(oc_read_pulsar_catalogues(command->catalogues, &run->pulsars));
    if (!oc_folder_exists(folder)) /* this fails now, and not after the mask is made */
        OC_TRY(oc_check_writable(
            oc_path_of("%.*s", (int)(strlen(folder) - oc_has_suffix(folder, "/")), folder).text));
    oc_request request = command->search;
    /* Trials that are only written need no bank. Naming the one that a plan would take by itself
     * spares the user its remark about what is searched for. */
    if (command->trial_format && !oc_request_has_bank(&request))
        request.bank = &oc_isolated_bank;
    OC_TRY(
        oc_beam_open(&request, command->inputs, (oc_poller){oc_check_for_stop_signal}, &run->beam));
    if (command->trial_format)
        return oc_write_trial_files(command, run->beam);
    OC_TRY(oc_make_folder(folder));
    OC_TRY(oc_make_folder(oc_path_of("%s/" OC_SEARCHED_FOLDER, folder).text));
    run->part_path = oc_part_path(folder, run->beam, command->part);
    if (!command->is_part)
        OC_TRY(oc_output_lock_take(oc_path_of("%s/" OC_BEAM_TABLE_NAME, folder).text,
                                   &run->results_lock));
    OC_TRY(oc_output_lock_take(run->part_path.text, &run->part_lock));
    OC_TRY(oc_load_trials(folder, run->beam));
    OC_TRY(search(run));
    return command->is_part ? OC_OK : oc_write_beam_results(command, run->beam, run->pulsars);
}

oc_status oc_run_beam(const oc_beam_command *command, oc_beam **beam) {
    beam_run run = {command};
    const oc_status status = run_beam(&run);
    oc_output_lock_release(&run.part_lock);
    oc_output_lock_release(&run.results_lock);
    free(run.pulsars.items);
    *beam = run.beam;
    return status;
}
