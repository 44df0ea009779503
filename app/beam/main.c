/* orbitcomb-beam: the search of a whole beam. */
#include "app/beam/run.h"
#include "app/system/program.h"
#include "wrappers/process/terminal.h"

#include <stdlib.h>

int main(int argc, char **argv) {
    oc_start_program();
    oc_beam_command command;
    bool answered;
    oc_status status = oc_parse_beam_command(argc, argv, &command, &answered);
    if (status == OC_OK && !answered) {
        oc_show_messages_up_to(command.debug ? OC_LOG_DEBUG : OC_LOG_INFO);
        oc_catch_stop_signals();
        oc_beam *beam;
        status = oc_run_beam(&command, &beam);
        oc_beam_close(beam);
    }
    free((void *)command.inputs.items);
    free((void *)command.catalogues.items);
    return oc_log_exit(status);
}
