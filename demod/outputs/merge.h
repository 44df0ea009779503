/* Joins the parts of a split search into the whole run's result. */
#ifndef OC_MERGE_H
#define OC_MERGE_H

#include "wrappers/arguments.h"

/* Takes one part or more, in any order. Refuses gaps, overlaps and parts of another search. */
oc_status oc_merge_parts(oc_text_list paths, const char *output_path);

#endif
