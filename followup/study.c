#include "followup/study.h"

#include "demod/whitening.h"
#include "followup/rows.h"
#include "wrappers/log.h"
#include "wrappers/memory.h"
#include "wrappers/threads.h"

#include <gsl/gsl_errno.h>
#include <stdarg.h>
#include <stdlib.h>

static OC_PRINTF(2) void caution(oc_study *study, const char *format, ...) {
    char *text = study->cautions.texts[study->cautions.count++];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof study->cautions.texts[0], format, arguments);
    va_end(arguments);
    oc_log(OC_LOG_WARNING, "%s", text);
}

static bool has_bank(const oc_study *study) {
    return study->job.request.bank_path ||
           study->job.bank.count == study->origin->header.bank_count;
}

static oc_status count_trials(oc_study *study) {
    const oc_result_header *header = &study->origin->header;
    oc_bank searched = study->job.bank;
    if (!has_bank(study) && header->template_count == 0)
        return OC_FAIL(OC_ERROR_FILE_KIND,
                       "%s: it does not name its bank, which decides the trials; name it with -t",
                       study->result.path);
    if (searched.count == header->bank_count)
        searched = (oc_bank){searched.orbits + header->first_template_id, header->template_count};
    OC_TRY(oc_count_trials(&study->job.members->sizes, &searched, &study->trials));
    study->template_count = has_bank(study) ? searched.count : header->template_count;
    if (has_bank(study))
        return OC_OK;
    for (int knot = 0; knot < OC_TRIAL_KNOTS; knot++)
        study->trials.independent_count[knot] *= header->template_count;
    study->trials.test_count *= header->template_count;
    caution(study,
            "The bank %s was not found, so its %u templates count as independent trials, which "
            "understates significance. Name it with -t.",
            header->bank, header->template_count);
    return OC_OK;
}

static void compare_with_header(oc_study *study) {
    const oc_result_header *header = &study->origin->header;
    const bool is_whole = header->template_count == header->bank_count;
    if (*header->zaplist && !study->origin->request.zaplist_path)
        caution(study, "The zap list %s was not found, so nothing is zapped. Name it with -l.",
                header->zaplist);
    else if (header->search_hash && is_whole && has_bank(study) &&
             header->search_hash != study->job.search_hashes[0])
        caution(study, "The input, bank, zap list or options are not those of the search.");
    if (!study->job.request.settings.whiten)
        caution(study, "The search did not whiten (-W), so its significances hold only if the "
                       "input was white noise of the right level.");
}

static oc_status choose_rows(oc_study *study, const char *rows) {
    uint32_t numbers[OC_MAX_CANDIDATES];
    OC_TRY(oc_choose_rows(rows, study->result.candidates.count, numbers, &study->refined_count));
    for (uint32_t place = 0; place < study->refined_count; place++) {
        const oc_candidate *row = &study->result.candidates.rows[numbers[place] - 1];
        study->refined[place] = (oc_refined){numbers[place], *row};
        if (oc_check_template(&row->orbit) != OC_OK)
            return OC_FAIL(OC_ERROR_VALUE, "%s: row %u: %s", study->result.path, numbers[place],
                           oc_error_message());
        if (row->frequency_hz * study->series.sample_us > 0.5e6 ||
            row->frequency_hz * oc_span_s(&study->series) < 0.5)
            return OC_FAIL(OC_ERROR_VALUE, "%s: row %u has %g Hz, which %s cannot hold",
                           study->result.path, numbers[place], row->frequency_hz,
                           study->job.request.inputs.items[0]);
    }
    return OC_OK;
}

oc_status oc_study_open(const oc_origin *origin, const char *rows, oc_study **opened) {
    gsl_set_error_handler_off();
    OC_NEW(*opened, 1);
    oc_study *study = *opened;
    study->origin = origin;
    OC_TRY(oc_result_read(origin->result_path, &study->result));
    OC_TRY(oc_job_open(&origin->request, &study->job));
    study->series = study->job.members->observation;
    OC_TRY(choose_rows(study, rows));
    OC_TRY(count_trials(study));
    compare_with_header(study);
    return OC_OK;
}

/* It must not count as observing time. */
static void drop_final_padding(oc_observation *series) {
    const uint32_t end = oc_count_before_padding(series->samples, series->sample_count);
    if (end <= series->stretches->first)
        return;
    series->sample_count = end;
    while (series->stretches[series->stretch_count - 1].first >= end)
        series->stretch_count--;
    oc_stretch *last = &series->stretches[series->stretch_count - 1];
    last->end = oc_min_u32(last->end, end);
}

/* Whatever the search's method, the precise one whitens: it keeps the lowest frequencies. */
static oc_status whiten(oc_study *study, bool wants_spectrum) {
    oc_observation *series = &study->series;
    oc_task task = {0};
    const oc_status status = oc_job_read_task(&study->job, 0, &task);
    series->samples = task.series;
    OC_TRY(status);
    drop_final_padding(series);
    task.stretch_count = series->stretch_count;
    if (task.settings.method != OC_METHOD_PRECISE)
        task.settings = oc_default_precise_settings;
    task.settings.padding = 1;
    OC_TRY(oc_compute_sizes(&task.settings, series->sample_count, series->sample_us, &task.sizes));
    if (wants_spectrum)
        OC_TRY(oc_outline_spectrum(&task, &study->spectrum));
    OC_TRY(oc_whiten(&task, oc_core_count()));
    /* The noise's squares now sum to the FFT's length. */
    double real_samples = 0;
    for (uint32_t place = 0; place < series->stretch_count; place++)
        real_samples += series->stretches[place].end - series->stretches[place].first;
    const float gain = (float)sqrt(real_samples / task.sizes.fft_length);
    for (uint32_t sample = 0; sample < series->sample_count; sample++)
        series->samples[sample] *= gain;
    return OC_OK;
}

typedef struct {
    oc_study *study;
    oc_status statuses[OC_MAX_CANDIDATES];
} refining;

static void refine_row(void *context, unsigned thread, uint32_t place) {
    (void)thread;
    refining *work = context;
    work->statuses[place] = oc_refine(&work->study->series, &work->study->refined[place]);
}

oc_status oc_study_refine(oc_study *study, bool wants_spectrum) {
    OC_TRY(whiten(study, wants_spectrum));
    refining work = {study};
    oc_parallel_for(oc_core_count(), study->refined_count, refine_row, &work);
    for (uint32_t place = 0; place < study->refined_count; place++)
        if (work.statuses[place] != OC_OK)
            return OC_FAIL(work.statuses[place], "out of memory while folding");
    return OC_OK;
}

void oc_study_close(oc_study *study) {
    if (!study)
        return;
    oc_free_pages(study->series.samples);
    oc_job_close(&study->job);
    free(study);
}

double oc_noise_ceiling(const oc_study *study) {
    double significance = oc_least_significant;
    while (oc_corrected_significance(&study->trials, significance) < oc_least_significant)
        significance += 0.01;
    return significance;
}
