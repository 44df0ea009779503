/* Carries out a command of orbitcomb-beam, from opening its files to writing its page. */
#ifndef OC_BEAM_RUN_H
#define OC_BEAM_RUN_H

#include "app/beam/command_line.h"

/* Close the beam in any case. */
oc_status oc_run_beam(const oc_beam_command *command, oc_beam **beam);

/* A poller's function, for a program that catches the signals that ask it to stop. */
oc_status oc_check_for_stop_signal(void *context);

#endif
