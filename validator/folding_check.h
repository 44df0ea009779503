/* Holds a precise result to the rows that the recomputed peaks fold into. */
#ifndef OC_FOLDING_CHECK_H
#define OC_FOLDING_CHECK_H

#include "validator/case.h"

oc_status oc_check_folding(const oc_case *audited, oc_findings findings);

#endif
