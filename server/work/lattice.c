#include "server/work/lattice.h"

#include "demod/staged/staging.h"
#include "demod/templates/banks/design.h"
#include "formats/lists/bank_file.h"
#include "wrappers/os/scratch.h"

#include <stdlib.h>

/* Hosts get the halves' bank as a file, since making it takes long and depends on rounding. */
static oc_status request_bank(const oc_request *search, oc_bank_request *binaries) {
    oc_request circles = *search;
    circles.binaries.most_eccentricity = 0;
    oc_bank_request whole;
    OC_TRY(oc_bank_request_of(&circles, &whole));
    whole.most_eccentricity = search->binaries.most_eccentricity;
    *binaries = whole;
    return search->is_staged
               ? oc_request_for_half(&whole, whole.observation_s / OC_HALVES, binaries)
               : OC_OK;
}

oc_status oc_write_lattice(oc_order *order, oc_path *path) {
    oc_bank_request binaries;
    OC_TRY(request_bank(&order->search, &binaries));
    OC_TRY(oc_make_scratch_file(".bank", path));
    oc_bank bank = {0};
    oc_coverage coverage;
    oc_status status = oc_design_bank(&binaries, 1, (oc_poller){0}, &bank, &coverage);
    if (status == OC_OK)
        status = oc_bank_write(path->text, &bank);
    free(bank.templates);
    order->lattice_s = order->search.binaries.observation_s;
    if (!order->search.is_staged)
        order->search.binaries = (oc_bank_request){0};
    order->search.bank_path = path->text;
    return status;
}
