/* Lists the children of a round's survivors for a GPU. A template has a hundred survivors or so,
 * and those of one frequency class share a list, which saves the CPU most of its work. */
#ifndef OC_CHILD_LISTS_H
#define OC_CHILD_LISTS_H

#include "demod/staged/child_screen.h"

#include <stdatomic.h>

typedef struct {
    uint32_t survivor; /* its index in the round */
    int32_t frequency_class;
    uint32_t child_count; /* OC_UNLISTED if they found no room */
} oc_listed_survivor;

#define OC_UNLISTED UINT32_MAX

typedef struct {
    oc_screening screening;
    const oc_staged_signal *signals;
    oc_screened_step step;
    double (*start_delays_s)[2]; /* of each plane's shapes */

    /* These two are in the order of the templates, and `firsts` has where each template starts. */
    oc_listed_survivor *listed;
    oc_screened_parent *parents;
    uint32_t *firsts, template_count;

    /* The children of the templates that were listed last. The count includes those without room.
     */
    uint32_t first_template;
    oc_screened_child *children, *thread_children;
    atomic_uint child_count;
} oc_child_lists;

/* There is at least one survivor. Close the lists in any case. */
oc_status oc_child_lists_open(oc_screening screening, const oc_survivors *survivors,
                              const oc_staged_signal *signals, oc_child_lists *lists);
void oc_child_lists_close(oc_child_lists *lists);

/* Fills in the children and the parents of these templates, except for `first_power`. */
void oc_list_children(oc_child_lists *lists, uint32_t first_template, uint32_t template_count);

#endif
