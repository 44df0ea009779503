/* The library's functions that search, make banks and read results. */
#include "formats/lists/bank_file.h"
#include "library/candidate_table.h"
#include "library/context.h"
#include "library/planned_engine.h"
#include "library/series_search.h"
#include "library/stored_search.h"
#include "library/template_table.h"

#include <stdlib.h>

typedef struct {
    orbitcomb_context *context;
    oc_search_plan plan;
    oc_row_list rows;
    bool has_used_engine;
} search_call;

static oc_status search(search_call *call, const orbitcomb_series *series, oc_data_table **table) {
    orbitcomb_context *context = call->context;
    const oc_search_plan *plan = &call->plan;
    OC_TRY(oc_plan_for_series(&context->request, series->name, &series->observation,
                              &context->bank_maker, &call->plan));
    if (!context->engine) {
        OC_TRY(oc_open_engine(&context->request.engine, &context->engine));
        oc_log_engine(context->engine);
    }
    call->has_used_engine = true;
    const oc_series_search whole = {plan, context->engine, oc_cancel_poller(context),
                                    oc_report_progress};
    OC_TRY(oc_search_series(&whole, &call->rows));
    if (call->rows.count > 0)
        OC_TRY(oc_count_planned_trials(plan->members, &plan->members->bank, &context->trials));
    return oc_tabulate_search(&call->rows, plan->members, &context->trials.trials, context->engine,
                              table);
}

orbitcomb_status orbitcomb_search(orbitcomb_context *context, const orbitcomb_series *series,
                                  orbitcomb_table **candidates) {
    oc_enter_library(context);
    *candidates = NULL;
    search_call call = {context};
    const oc_status status = search(&call, series, candidates);
    if (status != OC_OK && status != OC_STOPPED && call.has_used_engine) {
        oc_engine_close(context->engine); /* a device that has failed gets a fresh start */
        context->engine = NULL;
    }
    free(call.rows.rows);
    oc_search_plan_close(&call.plan);
    return oc_leave_with_table(context, status, candidates);
}

static oc_status make_bank(orbitcomb_context *context, oc_data_table **table) {
    oc_bank_request binaries;
    OC_TRY(oc_bank_request_of(&context->request, &binaries));
    OC_TRY(oc_make_bank(&context->bank_maker, &binaries, oc_threads_of(&context->request.engine)));
    return oc_tabulate_bank(&context->bank_maker.bank, table);
}

orbitcomb_status orbitcomb_make_bank(orbitcomb_context *context, orbitcomb_table **bank) {
    oc_enter_library(context);
    *bank = NULL;
    return oc_leave_with_table(context, make_bank(context, bank), bank);
}

orbitcomb_status orbitcomb_write_bank(orbitcomb_context *context, const orbitcomb_table *bank,
                                      const char *path) {
    oc_enter_library(context);
    oc_bank templates;
    oc_status status = oc_bank_from_table(bank, &templates);
    if (status == OC_OK)
        status = oc_bank_write(path, &templates);
    free(templates.templates);
    return oc_leave_library(context, status);
}

orbitcomb_status orbitcomb_read_result(orbitcomb_context *context, const char *path,
                                       orbitcomb_table **candidates) {
    oc_enter_library(context);
    const oc_status status = oc_tabulate_result(path, NULL, oc_cancel_poller(context), candidates);
    return oc_leave_with_table(context, status, candidates);
}
