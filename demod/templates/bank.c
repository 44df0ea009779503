#include "demod/templates/bank.h"

#include "wrappers/hash.h"
#include "wrappers/little_endian.h"

#include <stdlib.h>

const oc_bank oc_isolated_bank = {(oc_template *)&oc_isolated_template, 1};

bool oc_bank_has_kind(const oc_bank *bank, oc_template_kind kind) {
    for (uint32_t id = 0; id < bank->count; id++)
        if (bank->templates[id].kind == kind)
            return true;
    return false;
}

oc_status oc_bank_append(oc_bank *bank, const oc_template *templates, uint32_t count) {
    if (count == 0)
        return OC_OK;
    oc_template *grown = realloc(bank->templates, ((size_t)bank->count + count) * sizeof *grown);
    if (!grown)
        return OC_FAIL(OC_ERROR_MEMORY, "out of memory for %u templates", bank->count + count);
    memcpy(grown + bank->count, templates, count * sizeof *grown);
    *bank = (oc_bank){grown, bank->count + count};
    return OC_OK;
}

enum { TEMPLATE_NUMBERS = 5 };

static void put_numbers(uint8_t *record, const double numbers[TEMPLATE_NUMBERS]) {
    oc_put_bytes(&record, numbers, TEMPLATE_NUMBERS * sizeof *numbers);
}

/* An orbit starts with its period, which is positive. Each other kind starts with a number of its
 * own that is not. */
static void serialise_template(const void *templates, size_t index, uint8_t *record) {
    const oc_template *motion = (const oc_template *)templates + index;
    const oc_orbit *orbit = &motion->orbit;
    const oc_acceleration *acceleration = &motion->acceleration;
    switch (motion->kind) {
    case OC_TEMPLATE_ORBIT:
        put_numbers(record, (double[]){orbit->period_s, orbit->radius_lt_s, orbit->phase_rad,
                                       orbit->eccentricity, orbit->periastron_rad});
        break;
    case OC_TEMPLATE_ACCELERATION:
        put_numbers(record, (double[]){0, acceleration->acceleration_m_s2, acceleration->jerk_m_s3,
                                       acceleration->epoch_s, 0});
        break;
    }
}

uint64_t oc_bank_hash(uint64_t seed, const oc_bank *bank) {
    return oc_hash_records(seed, bank->templates, bank->count, TEMPLATE_NUMBERS * sizeof(double),
                           serialise_template);
}
