#include "library/stored_search.h"

#include "library/candidate_table.h"
#include "library/planned_engine.h"
#include "wrappers/log.h"
#include "wrappers/os/files.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/printed_names.h"

#include <stdarg.h>
#include <stdlib.h>

/* The name may be from the result's folder or from this one, or the files may have moved together.
 */
static const char *find_file(const char *result_path, const char *name, char *path) {
    const int folder_bytes = (int)(oc_base_name(result_path) - result_path);
    const struct {
        int folder_bytes;
        const char *name;
    } tries[] = {{oc_is_absolute(name) ? 0 : folder_bytes, name},
                 {0, name},
                 {folder_bytes, oc_base_name(name)}};
    for (size_t index = 0; index < OC_COUNT_OF(tries); index++) {
        snprintf(path, OC_FOUND_PATH_BYTES, "%.*s%s", tries[index].folder_bytes, result_path,
                 tries[index].name);
        if (oc_file_exists(path) || oc_find_printed_name(path))
            return path;
    }
    return NULL;
}

static void find_files(oc_provenance *provenance, const char *input_path) {
    oc_request *request = &provenance->request;
    const oc_result_header *header = &provenance->result.header;
    const char *result_path = provenance->result.path;
    if (request->bank_path && !request->is_staged)
        request->binaries = (oc_bank_request){0};
    if (!request->bank_path && strcmp(header->bank, "none") != 0)
        request->bank_path = find_file(result_path, header->bank, provenance->found_paths[0]);
    if (!request->zaplist_path)
        request->zaplist_path = find_file(result_path, header->zaplist, provenance->found_paths[1]);
    provenance->input_path =
        input_path ? input_path : find_file(result_path, header->input, provenance->found_paths[2]);
}

static oc_status read_templates(oc_provenance *provenance) {
    const char *text = provenance->result.header.templates;
    if (*text &&
        (sscanf(text, "%9u from %9u of %9u", &provenance->template_count,
                &provenance->first_template_id, &provenance->bank_count) != 3 ||
         provenance->template_count == 0 ||
         provenance->first_template_id + provenance->template_count > provenance->bank_count))
        return OC_FAIL(OC_ERROR_VALUE,
                       "%s: the templates of its Templates line are no part of a bank",
                       provenance->result.path);
    return OC_OK;
}

oc_status oc_provenance_read(const char *result_path, const oc_request *overrides,
                             const char *input_path, oc_provenance *provenance) {
    *provenance = (oc_provenance){0};
    const oc_status status = oc_result_read(result_path, &provenance->result);
    if (status == OC_ERROR_FILE_KIND) /* most likely the time series */
        return OC_FAIL(status,
                       "%s: it is not plain text, so it is no result; name the file that orbitcomb "
                       "wrote with -o",
                       result_path);
    OC_TRY(status);
    OC_TRY(read_templates(provenance));
    if (oc_read_options_line(provenance->result.header.options, &provenance->request) != OC_OK)
        return OC_FAIL(OC_ERROR_VALUE, "%s: its Options line is not a search's: %s", result_path,
                       oc_error_message());
    oc_request_override(&provenance->request, overrides);
    find_files(provenance, input_path);
    return OC_OK;
}

static OC_PRINTF(2) void caution(oc_stored_search *search, const char *format, ...) {
    char *text = search->cautions.texts[search->cautions.count++];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof search->cautions.texts[0], format, arguments);
    va_end(arguments);
    oc_log(OC_LOG_WARNING, "%s", text);
}

static bool has_bank(const oc_stored_search *search) {
    return search->plan.request.bank_path || search->plan.request.is_staged ||
           search->plan.members->bank.count == search->provenance->bank_count;
}

static oc_status count_trials(oc_stored_search *search, bool takes_options) {
    const oc_provenance *provenance = search->provenance;
    const oc_result_header *header = &provenance->result.header;
    oc_bank searched = search->plan.members->bank;
    if (!has_bank(search) && provenance->template_count == 0)
        return OC_FAIL(OC_ERROR_FILE_KIND,
                       "%s: it does not name its bank, which decides the trials; name it with -t",
                       provenance->result.path);
    if (searched.count == provenance->bank_count)
        searched = (oc_bank){searched.templates + provenance->first_template_id,
                             provenance->template_count};
    oc_trials_cache cache = {0};
    OC_TRY(oc_count_planned_trials(search->plan.members, &searched, &cache));
    search->trials = cache.trials;
    search->template_count = has_bank(search) ? searched.count : provenance->template_count;
    if (has_bank(search))
        return OC_OK;
    oc_scale_trials(provenance->template_count, &search->trials);
    caution(search,
            "The bank %s was not found, so its %u templates count as independent trials, which "
            "understates significance.%s",
            header->bank, provenance->template_count, takes_options ? " Name it with -t." : "");
    return OC_OK;
}

static void compare_with_header(oc_stored_search *search, bool takes_options) {
    const oc_provenance *provenance = search->provenance;
    const oc_result_header *header = &provenance->result.header;
    const uint64_t search_hash = strtoull(header->search_hash, NULL, 16);
    const bool is_whole = provenance->template_count == provenance->bank_count;
    if (*header->zaplist && !search->provenance->request.zaplist_path)
        caution(search, "The zap list %s was not found, so nothing is zapped.%s", header->zaplist,
                takes_options ? " Name it with -l." : "");
    else if (search_hash && is_whole && has_bank(search) &&
             search_hash != search->plan.members->search_hash)
        caution(search, "The input, bank, zap list or options are not those of the search.");
    if (!search->plan.members->settings.whiten)
        caution(search, "The search did not whiten (-W), so its significances hold only if the "
                        "input was white noise of the right level.");
}

oc_status oc_stored_search_open(const oc_provenance *provenance, bool takes_options,
                                oc_poller poller, oc_stored_search *search) {
    *search = (oc_stored_search){provenance};
    const char *input_path = provenance->input_path;
    OC_TRY(oc_plan_for_files(&provenance->request, (oc_text_list){&input_path, 1}, poller,
                             &search->plan));
    OC_TRY(count_trials(search, takes_options));
    compare_with_header(search, takes_options);
    return OC_OK;
}

static oc_status tabulate_with_input(const oc_stored_search *search, const oc_row_list *rows,
                                     oc_poller poller, oc_data_table **table) {
    oc_task task = oc_planned_task(&search->plan, 0);
    float *samples, *prepared;
    OC_NEW_PAGES(prepared, task.sizes.sample_count);
    oc_status status = oc_read_planned_samples(&search->plan, 0, &samples);
    task.series = samples;
    task.poller = poller;
    if (status == OC_OK)
        status = oc_prepare_series(&task, oc_threads_of(&search->plan.request.engine), prepared);
    oc_free_pages(samples);
    if (status == OC_OK)
        status = oc_tabulate_candidates(
            rows, (oc_table_sources){search->plan.members, &search->trials, prepared}, table);
    oc_free_pages(prepared);
    return status;
}

static oc_status tabulate(oc_provenance *provenance, const oc_row_list *rows, oc_poller poller,
                          oc_data_table **table) {
    oc_candidates *own = &provenance->result.candidates;
    const oc_row_list list = rows ? *rows : (oc_row_list){own->rows, own->count, own->count};
    for (uint32_t row = 0; row < list.count; row++)
        if (oc_check_template(&list.rows[row].motion) != OC_OK)
            return OC_FAIL(OC_ERROR_VALUE, "%s: row %u: %s", provenance->result.path, row + 1,
                           oc_error_message());
    if (!provenance->input_path) {
        const char *input = provenance->result.header.input;
        oc_log(
            OC_LOG_WARNING,
            "%s: its input %s%sis not found, so the table lacks the DM, observed frequencies and "
            "significance after trials, and each row keeps its template",
            provenance->result.path, input, *input ? " " : "");
        return oc_tabulate_candidates(&list, (oc_table_sources){0}, table);
    }
    oc_stored_search search;
    oc_status status = oc_stored_search_open(provenance, false, poller, &search);
    if (status == OC_OK)
        status = tabulate_with_input(&search, &list, poller, table);
    oc_search_plan_close(&search.plan);
    return status;
}

oc_status oc_tabulate_result(const char *result_path, const oc_row_list *rows, oc_poller poller,
                             oc_data_table **table) {
    *table = NULL;
    oc_provenance *provenance;
    OC_NEW(provenance, 1);
    oc_status status = oc_provenance_read(result_path, &oc_default_request, NULL, provenance);
    if (status == OC_OK)
        status = tabulate(provenance, rows, poller, table);
    free(provenance);
    return status;
}
