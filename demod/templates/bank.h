/* A bank is the list of templates that a search tries. */
#ifndef OC_BANK_H
#define OC_BANK_H

#include "demod/templates/template.h"

#include <stdbool.h>
#include <stdint.h>

enum { OC_MAX_TEMPLATES = 5000000 };

/* Release `templates` with free(). */
typedef struct {
    oc_template *templates;
    uint32_t count;
} oc_bank;

/* It has only the template of an isolated pulsar. */
extern const oc_bank oc_isolated_bank;

bool oc_bank_has_kind(const oc_bank *bank, oc_template_kind kind);

/* Adds copies of templates at the end. An empty bank is all zeros. */
oc_status oc_bank_append(oc_bank *bank, const oc_template *templates, uint32_t count);

/* This is part of the Search hash, which stored files carry, so it never changes. */
uint64_t oc_bank_hash(uint64_t seed, const oc_bank *bank);

#endif
