#include "app/tool/filterbank_workunits.h"

#include "app/beam/run.h"
#include "app/beam/trial_files.h"
#include "demod/methods/methods.h"
#include "server/database.h"
#include "server/project.h"
#include "wrappers/hash.h"
#include "wrappers/os/files.h"
#include "wrappers/os/folders.h"
#include "wrappers/os/scratch.h"

#include <inttypes.h>
#include <stdlib.h>

#define BEAMS_FOLDER OC_SERVER_FOLDER "/beams"

oc_option_group oc_dedispersion_options(oc_filterbank_workunits *self) {
    static const char *const names[] = {"dm-max",  "dm-min",          "dm-loss",   "dm-step",
                                        "no-mask", "ignore-channels", "memory-gb", "nthreads"};
    oc_option_group group = {0};
    for (size_t index = 0; index < OC_COUNT_OF(names); index++)
        group.options[index] = oc_setting_option(&self->dedispersion, names[index]);
    return group;
}

/* It differs for another file, for a changed one, and for any option that changes the trials. */
static oc_status name_folder(const oc_beam_command *command, oc_path *name) {
    const char *path = *command->inputs.items;
    const oc_beam_request *beam = &command->search.beam;
    oc_file_stamp stamp;
    OC_TRY(oc_stamp_file(path, &stamp));
    const double numbers[] = {beam->dms.least_dm,  beam->dms.most_dm,   beam->dms.step,
                              beam->dms.most_loss, beam->skips_masking, command->pads_trials};
    const char *ignored = beam->ignored_channels ? beam->ignored_channels : "";
    uint64_t hash = oc_hash(0, &stamp, sizeof stamp);
    hash = oc_hash(oc_hash(hash, numbers, sizeof numbers), ignored, strlen(ignored));
    *name = oc_path_of("%.200s-%016" PRIx64, oc_base_name(path), hash);
    return OC_OK;
}

/* An interrupted run leaves no mark, and the next one writes the workunits again. */
static oc_path finished_mark(const oc_path *folder) {
    return oc_path_of("%s/finished", folder->text);
}

static oc_status write_workunits(oc_beam_command command, const oc_path *folder) {
    command.folder = folder->text;
    oc_beam *beam;
    const oc_status status = oc_run_beam(&command, &beam);
    oc_beam_close(beam);
    return status == OC_OK ? oc_replace_file(finished_mark(folder).text, "", 0) : status;
}

static oc_status make_parent(oc_filterbank_workunits *self, const oc_order *order,
                             oc_path *parent) {
    if (order->is_dry_run) {
        if (!*self->scratch_folder.text)
            OC_TRY(oc_make_scratch_folder(&self->scratch_folder));
        *parent = self->scratch_folder;
        return OC_OK;
    }
    *parent = oc_path_of("%s/" BEAMS_FOLDER, order->project);
    OC_TRY(oc_make_folder(oc_path_of("%s/" OC_SERVER_FOLDER, order->project).text));
    return oc_make_folder(parent->text);
}

static oc_status dedisperse(oc_filterbank_workunits *self, const oc_order *order,
                            const char **path) {
    const oc_method *method = order->search.settings.method;
    oc_beam_command command = oc_default_beam_command();
    command.search = self->dedispersion;
    command.inputs = (oc_text_list){path, 1};
    command.trial_format = OC_BIN4_TRIALS;
    /* Only the method of workunits is slow at an awkward length. */
    command.pads_trials = !method || method == oc_workunit_method;
    oc_path name, parent;
    OC_TRY(name_folder(&command, &name));
    oc_path folder = oc_path_of("%s/" BEAMS_FOLDER "/%s", order->project, name.text);
    if (!oc_file_exists(finished_mark(&folder).text)) {
        OC_TRY(make_parent(self, order, &parent));
        folder = oc_path_of("%s/%s", parent.text, name.text);
        OC_TRY(write_workunits(command, &folder));
    }
    oc_words_add(&self->folders, "%s/" OC_TRIALS_FOLDER, folder.text);
    if (self->folders.is_incomplete)
        return OC_FAIL(OC_ERROR_MEMORY, "out of memory");
    *path = self->folders.items[self->folders.count - 1];
    return OC_OK;
}

oc_status oc_dedisperse_filterbanks(oc_filterbank_workunits *self, oc_order *order) {
    size_t ignored; /* a wrong --project must fail before anything is written there */
    OC_TRY(oc_project_upload_folder_bytes(order->project, &ignored));
    for (uint32_t index = 0; index < order->folders.count; index++)
        if (oc_is_filterbank(order->folders.items[index]))
            OC_TRY(dedisperse(self, order, &order->folders.items[index]));
    if (self->dedispersion.given && self->folders.count == 0)
        return OC_FAIL(OC_ERROR_VALUE, "--dm-max and the other options of dedispersion are for a "
                                       "filterbank, but none is named");
    return OC_OK;
}

void oc_filterbank_workunits_close(oc_filterbank_workunits *self) {
    if (*self->scratch_folder.text)
        oc_remove_scratch_folder(self->scratch_folder.text);
    oc_words_free(&self->folders);
}
