/* A GPU's driver takes a fifth of a second to start, which is a quarter of a search on a fast card.
 * The host prepares the first series meanwhile. */
#ifndef OC_START_H
#define OC_START_H

#include "library/head_start.h"

/* Opens the plan's engine, and may fill in `ahead` for its first member. Free that in any case. */
oc_status oc_start_engine(const oc_search_plan *plan, oc_head_start *ahead, oc_engine **engine);

#endif
