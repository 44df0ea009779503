/* Chooses the peaks of one round of a half's templates that are worth following. */
#ifndef OC_SURVIVORS_H
#define OC_SURVIVORS_H

#include "demod/search/toplist.h"
#include "demod/staged/staging.h"

typedef struct {
    oc_peak peak;
    uint32_t level;
    uint32_t rank;   /* the number of larger peaks nearby */
    float first_sum; /* of its best child in the first step, once that is known */
} oc_survivor;

/* Release `items` with free(). */
typedef struct {
    oc_survivor *items;
    uint32_t count;
} oc_survivors;

/* `peaks` are those of `template_count` templates. The survivors of a level are in the order of
 * their frequencies. */
oc_status oc_choose_survivors(const oc_staging *staging, const oc_toplist *peaks,
                              uint32_t template_count, oc_survivors *survivors);

/* Lists the survivors that became finalists, in an order that does not depend on the toplist's. */
oc_status oc_list_survivors(const oc_toplist *finalists, oc_survivors *survivors);

#endif
