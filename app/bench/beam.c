#include "app/bench/beam.h"

#include "app/beam/run.h"
#include "app/bench/beam_file.h"
#include "app/bench/report.h"
#include "library/beam/beam_table.h"
#include "wrappers/os/clock.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/scratch.h"
#include "wrappers/process/terminal.h"

#include <stdlib.h>

static const double default_dm_step = 0.1, acceleration_step_m_s2 = 4;

typedef struct {
    oc_beam_bench bench;
    oc_beam_command command;
    char most_dm[32], dm_step[32]; /* the request points to these */
    oc_bank bank;
    oc_beam *beam;
} beam_timer;

static oc_status complete_request(beam_timer *self) {
    oc_request *request = &self->command.search;
    const double step = request->beam.dms.step > 0 ? request->beam.dms.step : default_dm_step;
    snprintf(self->dm_step, sizeof self->dm_step, "%.17g", step);
    snprintf(self->most_dm, sizeof self->most_dm, "%.17g", step * (self->bench.trial_count - 1));
    OC_TRY(oc_request_set(request, "dm-step", "--dm-step", self->dm_step));
    OC_TRY(oc_request_set(request, "dm-max", "the highest DM", self->most_dm));
    if (oc_request_has_bank(request))
        return OC_OK;
    const uint32_t count = self->bench.template_count, middle = count / 2;
    OC_NEW(self->bank.templates, count);
    for (; self->bank.count < count; self->bank.count++)
        self->bank.templates[self->bank.count] = oc_acceleration_template(
            (oc_acceleration){acceleration_step_m_s2 * ((double)self->bank.count - middle)});
    request->bank = &self->bank;
    return OC_OK;
}

static oc_status dedisperse_all(beam_timer *self) {
    OC_TRY(oc_beam_open(&self->command.search, self->command.inputs,
                        (oc_poller){oc_check_for_stop_signal}, &self->beam));
    const uint32_t count = self->beam->trial_count;
    uint32_t *indices;
    OC_NEW(indices, count);
    for (uint32_t index = 0; index < count; index++)
        indices[index] = index;
    oc_status status = OC_OK;
    for (uint32_t done = 0, taken = 0; done < count && status == OC_OK; done += taken)
        status = oc_dedisperse_batch(self->beam, indices + done, count - done,
                                     (oc_sample_room){*self->beam->batches}, &taken);
    free(indices);
    return status;
}

static oc_status find_best_row(const oc_beam *beam, oc_beam_measurement *measurement) {
    oc_beam_candidates candidates;
    const oc_status status = oc_rank_beam(beam, (oc_known_pulsars){0}, &candidates);
    if (status == OC_OK && candidates.count > 0) {
        measurement->best_hz = candidates.items->best.observed_hz;
        measurement->best_dm = candidates.items->trial->dm.dm;
    }
    oc_beam_candidates_free(&candidates);
    return status;
}

static oc_status time_in(const char *folder, beam_timer *self) {
    const oc_beam_bench bench = self->bench;
    const oc_request *request = &self->command.search;
    const oc_path file = oc_path_of("%s/beam.fil", folder), output = oc_path_of("%s/out", folder);
    const char *input = file.text;
    self->command.inputs = (oc_text_list){&input, 1};
    self->command.folder = output.text;
    OC_TRY(complete_request(self));
    oc_beam_measurement measurement = {.pulsar_hz = oc_bench_pulsar_hz,
                                       .pulsar_dm = request->beam.dms.most_dm / 2};
    OC_TRY(
        oc_write_beam_file((oc_beam_file){bench.sample_count, bench.channel_count,
                                          measurement.pulsar_dm, oc_threads_of(&request->engine)},
                           file.text));
    oc_reset_peak_memory();
    const double start_seconds = oc_now_seconds(), start_cpu_seconds = oc_cpu_seconds();
    OC_TRY(bench.skips_search ? dedisperse_all(self) : oc_run_beam(&self->command, &self->beam));
    oc_enter_stage(&self->beam->clock, NULL);
    measurement.seconds = oc_now_seconds() - start_seconds;
    measurement.cpu_seconds = oc_cpu_seconds() - start_cpu_seconds;
    measurement.host_memory_bytes = (double)oc_peak_memory_bytes();
    measurement.beam = self->beam;
    if (!bench.skips_search)
        OC_TRY(find_best_row(self->beam, &measurement));
    if (bench.prints_json)
        return oc_print_beam_json(&measurement);
    oc_print_beam_table(&measurement);
    return OC_OK;
}

oc_status oc_bench_beam(oc_beam_bench bench, const oc_request *request) {
    beam_timer self = {bench, oc_default_beam_command()};
    self.command.search = *request;
    self.command.hides_best_rows = true;
    oc_catch_stop_signals(); /* so that a Ctrl-C leaves no gigabytes behind */
    oc_path folder;
    OC_TRY(oc_make_scratch_folder(&folder));
    const oc_status status = time_in(folder.text, &self);
    oc_beam_close(self.beam);
    oc_remove_scratch_folder(folder.text);
    free(self.bank.templates);
    return status;
}
