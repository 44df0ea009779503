/* Writes a filterbank's DM trials into FOLDER/trials, for other programs or for a BOINC project. */
#ifndef OC_TRIAL_FILES_H
#define OC_TRIAL_FILES_H

#include "app/beam/command_line.h"

#define OC_TRIALS_FOLDER "trials"

oc_status oc_write_trial_files(const oc_beam_command *command, oc_beam *beam);

#endif
