#include "library/series_search.h"

#include "demod/search/search.h"
#include "library/candidate_table.h"
#include "library/planned_engine.h"
#include "library/series_remarks.h"

#include <stdlib.h>

typedef struct {
    const oc_series_search *search;
    oc_planned_engine engine;
    oc_search loop;
    oc_template_peaks peaks;
    oc_remarked_series remarked;
} search_call;

static oc_status load(oc_search *loop) {
    search_call *call = loop->context;
    return oc_load_and_remark(call->search->plan, 0, call->search->poller, loop->engine,
                              &call->remarked);
}

static oc_status report(oc_search *loop, bool rolled_back) {
    (void)rolled_back;
    const oc_series_search *search = ((search_call *)loop->context)->search;
    search->report_progress(search->poller.context, loop->state.templates_done,
                            loop->template_count);
    return oc_poll(search->poller);
}

static oc_status run(search_call *call, oc_row_list *list) {
    const oc_search_plan *plan = call->search->plan;
    const oc_planned_series *series = plan->members;
    const oc_sizes *sizes = &series->sizes;
    OC_TRY(oc_open_planned_engine(plan, 0, call->search->engine, &call->engine));
    call->loop = (oc_search){
        .engine = call->engine.driven,
        .sizes = sizes,
        .false_alarm = plan->settings.false_alarm,
        .templates = series->bank.templates,
        .template_count = series->bank.count,
        .check_interval_seconds = oc_check_interval_seconds,
        .load = load,
        .report = report,
        .context = call,
    };
    OC_TRY(report(&call->loop, false));
    OC_TRY(oc_search_run(&call->loop));
    if (!call->remarked.is_known) /* no frequency was searched */
        OC_TRY(load(&call->loop));
    OC_TRY(oc_list_planned_peaks(&call->engine, series, &call->loop, &call->peaks));
    OC_TRY(oc_new_table_rows(list));
    OC_TRY(oc_list_rows(call->peaks, sizes, plan->settings.false_alarm, list));
    oc_overflow overflow =
        oc_find_overflow(call->peaks, sizes, series->bank.count, list->rows, list->count);
    overflow.from_rows = 0; /* the table has room for more rows, and warns if it is full */
    oc_log_overflow(series->name, sizes, overflow);
    return oc_poll(call->search->poller);
}

oc_status oc_search_series(const oc_series_search *search, oc_row_list *list) {
    *list = (oc_row_list){0};
    search_call call = {search, .remarked.expects_faults = search->expects_faults};
    const oc_status status = run(&call, list);
    oc_close_planned_engine(&call.engine);
    free(call.peaks.items);
    oc_toplist_free(&call.loop.state.toplist);
    return status;
}
