/* The search of a stretch of the bank. Its result carries its exact toplist in header lines, so
 * that parts join into the rows of the whole run; docs/validator.md has the layout. */
#ifndef OC_PART_H
#define OC_PART_H

#include "demod/candidates.h"

#include <stdio.h>

typedef struct {
    uint64_t whole_hash; /* the search hash of the whole run */
    uint32_t first_template_id, template_count, bank_count;
    double padded_s;
    oc_toplist toplist;
    oc_orbit orbits[OC_LEVELS * OC_TOPLIST_LENGTH]; /* of the peaks, level by level */
} oc_part;

/* Whether both cover the same templates of one search, or neither is a part. */
bool oc_same_stretch(const oc_part *a, const oc_part *b);

/* `bank_orbits` is the whole bank. */
void oc_part_set_peaks(oc_part *part, const oc_toplist *list, const oc_orbit *bank_orbits);

void oc_part_print(FILE *stream, const oc_part *part);

/* Takes a header line that oc_part_print() wrote, and ignores any other. Start from zeros; the
 * template count stays 0 if the result is no part. */
oc_status oc_part_take_line(const char *line, oc_part *part);

/* `next` must start where `part` ends. */
void oc_part_append(oc_part *part, const oc_part *next);

void oc_part_rank(const oc_part *part, oc_candidates *candidates);

#endif
