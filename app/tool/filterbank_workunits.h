/* Turns the filterbanks that make-work is given into folders of workunits, one for each DM. */
#ifndef OC_FILTERBANK_WORKUNITS_H
#define OC_FILTERBANK_WORKUNITS_H

#include "app/job/search_options.h"
#include "server/work/order.h"
#include "wrappers/os/child.h"

/* Start it with oc_default_request, and the rest with zeros. */
typedef struct {
    oc_request dedispersion;
    oc_words folders;       /* that the order now names */
    oc_path scratch_folder; /* a dry run's */
} oc_filterbank_workunits;

oc_option_group oc_dedispersion_options(oc_filterbank_workunits *self);

/* Replaces each filterbank among the order's folders by the folder of its workunits, which it
 * writes into the project unless an earlier run has. Close it in any case, after the order's use.
 */
oc_status oc_dedisperse_filterbanks(oc_filterbank_workunits *self, oc_order *order);
void oc_filterbank_workunits_close(oc_filterbank_workunits *self);

#endif
