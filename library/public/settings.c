/* The library's functions that change what a context searches for. */
#include "library/context.h"
#include "library/template_table.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

static bool is_same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool is_same_engine(const oc_engine_request *a, const oc_engine_request *b) {
    return is_same_text(a->backend_name, b->backend_name) &&
           a->options.device == b->options.device &&
           a->options.thread_count == b->options.thread_count &&
           a->options.skips_16_bits == b->options.skips_16_bits &&
           a->options.separates_launches == b->options.separates_launches &&
           is_same_text(a->options.instruction_set, b->options.instruction_set);
}

static oc_status set(orbitcomb_context *context, const char *name, const char *value) {
    char *copy = NULL;
    if (value && !(copy = strdup(value)))
        return OC_FAIL(OC_ERROR_MEMORY, "out of memory");
    const oc_engine_request engine_before = context->request.engine;
    const oc_status status = oc_request_set(&context->request, name, name, copy);
    if (status != OC_OK) {
        free(copy);
        return status;
    }
    if (!is_same_engine(&engine_before, &context->request.engine)) {
        oc_engine_close(context->engine);
        context->engine = NULL;
    }
    char **kept = &context->texts[oc_setting_index(name, strlen(name))];
    free(*kept);
    *kept = copy;
    return OC_OK;
}

orbitcomb_status orbitcomb_set(orbitcomb_context *context, const char *name, const char *value) {
    oc_enter_library(context);
    return oc_leave_library(context, set(context, name, value));
}

orbitcomb_status orbitcomb_set_number(orbitcomb_context *context, const char *name, double value) {
    oc_enter_library(context);
    char text[32]; /* as short as will give the number again, since a message may quote it */
    snprintf(text, sizeof text, "%.*g", oc_round_to_digits(value, 15) == value ? 15 : 17, value);
    return oc_leave_library(context, set(context, name, text));
}

orbitcomb_status orbitcomb_set_bank(orbitcomb_context *context, const orbitcomb_table *bank) {
    oc_enter_library(context);
    oc_bank given = {0};
    const oc_status status = bank ? oc_bank_from_table(bank, &given) : OC_OK;
    free(status == OC_OK ? context->bank.templates : given.templates);
    if (status == OC_OK) {
        context->bank = given;
        context->request.bank = bank ? &context->bank : NULL;
    }
    return oc_leave_library(context, status);
}

static oc_status zaplist_from_table(const oc_data_table *table, oc_zaplist *zaplist) {
    if (!oc_find_column(table, "low_hz") || !oc_find_column(table, "high_hz"))
        return OC_FAIL(OC_ERROR_VALUE, "zap bands need the columns low_hz and high_hz");
    if (table->row_count > OC_MAX_ZAP_BANDS)
        return OC_FAIL(OC_ERROR_VALUE, "%zu zap bands are past the limit of %d", table->row_count,
                       OC_MAX_ZAP_BANDS);
    OC_NEW(zaplist->bands, table->row_count);
    for (; zaplist->count < table->row_count; zaplist->count++) {
        const oc_zap_band band = {oc_number_at(table, "low_hz", zaplist->count),
                                  oc_number_at(table, "high_hz", zaplist->count)};
        if (!(isfinite(band.high_hz - band.low_hz) && band.high_hz >= fmax(0, band.low_hz)))
            return OC_FAIL(OC_ERROR_VALUE, "zap band %u, from %g to %g Hz, is empty or not finite",
                           zaplist->count, band.low_hz, band.high_hz);
        zaplist->bands[zaplist->count] = band;
    }
    return OC_OK;
}

orbitcomb_status orbitcomb_set_zap_bands(orbitcomb_context *context, const orbitcomb_table *bands) {
    oc_enter_library(context);
    oc_zaplist given = {0};
    const oc_status status = bands ? zaplist_from_table(bands, &given) : OC_OK;
    oc_zaplist_free(status == OC_OK ? &context->zaplist : &given);
    if (status == OC_OK) {
        context->zaplist = given;
        context->request.zaplist = bands ? &context->zaplist : NULL;
    }
    return oc_leave_library(context, status);
}
