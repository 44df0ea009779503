#include "server/work/lattice.h"

#include "demod/templates/banks/design.h"
#include "formats/lists/bank_file.h"
#include "wrappers/os/scratch.h"

#include <stdlib.h>

oc_status oc_write_lattice(oc_order *order, oc_path *path) {
    oc_bank_request binaries;
    OC_TRY(oc_bank_request_of(&order->search, &binaries));
    OC_TRY(oc_make_scratch_file(".bank", path));
    oc_bank bank = {0};
    oc_coverage coverage;
    oc_status status = oc_design_bank(&binaries, 1, (oc_poller){0}, &bank, &coverage);
    if (status == OC_OK)
        status = oc_bank_write(path->text, &bank);
    free(bank.templates);
    order->lattice_s = binaries.observation_s;
    order->search.binaries = (oc_bank_request){0};
    order->search.bank_path = path->text;
    return status;
}
