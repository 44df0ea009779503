/* In the validator, a status is a verdict, and the failure's message is its reason. Any status but
 * OC_OK and these two is the server's own fault. */
#ifndef OC_VERDICT_H
#define OC_VERDICT_H

#include "wrappers/status.h"

#define OC_INVALID(...) OC_FAIL(OC_ERROR_VALUE, __VA_ARGS__)
#define OC_WRONG_USE(...) OC_FAIL(OC_ERROR_FILE_KIND, __VA_ARGS__)

/* For work on the server's own files, where no failure may count against the result. */
static inline oc_status oc_own_fault(oc_status status) {
    return status == OC_OK ? OC_OK : OC_ERROR_OTHER;
}

#endif
