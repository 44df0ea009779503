#include "app/beam/trial_files.h"

#include "app/beam/progress.h"
#include "formats/series/workunit.h"
#include "library/conversion.h"
#include "wrappers/os/folders.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

typedef struct {
    const oc_beam_command *command;
    oc_beam *beam;
    oc_path folder;
    uint32_t *indices; /* of the part's trials */
    oc_beam_progress progress;
    oc_progress_display display;
} trial_writer;

/* The names are those that PRESTO's prepsubband gives, such as beam_DM62.10.dat. */
static oc_status write_trial(const trial_writer *self, const oc_beam_trial *trial, float *samples) {
    const oc_beam *beam = self->beam;
    const char *name = oc_base_name(beam->name), *dot = strrchr(name, '.');
    const oc_path path =
        oc_path_of("%s/%.*s_DM%.*f.%s", self->folder.text,
                   (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)), name,
                   beam->dm_decimals, trial->dm.dm, oc_trial_suffix(self->command->trial_format));
    oc_stretch whole;
    const oc_observation series = oc_trial_series(&beam->filterbank, trial->dm, samples, &whole);
    if (self->command->trial_format == OC_DAT_TRIALS)
        return oc_presto_write(path.text, &series);
    const oc_conversion conversion = {
        beam->name,
        path.text,
        oc_workunit_bits_by_name(path.text),
        NULL,
        beam->request.settings.skips_cleaning,
        OC_LOG_DEBUG,
        self->command->pads_trials ? (uint32_t)oc_quick_fft_length(series.sample_count) : 0};
    oc_quantisation outcome;
    return oc_convert_to_workunit(&conversion, &series, &outcome);
}

static oc_status write_trials(trial_writer *self) {
    oc_beam *beam = self->beam;
    oc_beam_progress *progress = &self->progress;
    const oc_beam_part part = self->command->part;
    OC_NEW(self->indices, beam->trial_count);
    for (uint32_t index = part.index; index < beam->trial_count; index += part.count)
        self->indices[progress->trial_count++] = index;
    while (progress->trials_done < progress->trial_count) {
        const uint32_t *batch = self->indices + progress->trials_done;
        uint32_t count;
        oc_show_beam_progress(&self->display, *progress);
        OC_TRY(oc_dedisperse_batch(beam, batch, progress->trial_count - progress->trials_done,
                                   (oc_sample_room){*beam->batches}, &count));
        for (size_t index = 0; index < count; index++) {
            const oc_beam_trial *trial = &beam->trials[batch[index]];
            OC_TRY(write_trial(self, trial, *beam->batches + index * trial->sample_count));
            progress->fraction_done = (double)++progress->trials_done / progress->trial_count;
            oc_show_beam_progress(&self->display, *progress);
            OC_TRY(oc_poll(beam->poller));
        }
    }
    return OC_OK;
}

oc_status oc_write_trial_files(const oc_beam_command *command, oc_beam *beam) {
    if (!beam->has_filterbank)
        return OC_FAIL(OC_ERROR_FILE_KIND,
                       "--write-trials is for a filterbank, but %s is dedispersed already",
                       beam->name);
    if (command->trial_format != OC_DAT_TRIALS)
        OC_TRY(
            oc_check_sample_limit(beam->name, beam->trials->sample_count, OC_MAX_WORKUNIT_SAMPLES));
    trial_writer self = {command, beam, oc_path_of("%s/" OC_TRIALS_FOLDER, command->folder)};
    OC_TRY(oc_make_folder(command->folder));
    OC_TRY(oc_make_folder(self.folder.text));
    const oc_status status = write_trials(&self);
    oc_end_beam_progress(&self.display);
    free(self.indices);
    if (status == OC_OK)
        oc_log(OC_LOG_INFO, "Wrote %u trial%s to %s", self.progress.trial_count,
               oc_plural(self.progress.trial_count), self.folder.text);
    return status;
}
