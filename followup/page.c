#include "followup/page.h"

#include "demod/inputs/coordinates.h"
#include "followup/page_candidate.h"

#include <stdlib.h>

typedef struct {
    const oc_study *study;
    oc_overview_plots overview;
    oc_candidate_plots candidates[OC_MAX_CANDIDATES];
} report;

static const char guide[] =
    "<section>\n<h2>How to read this page</h2>\n"
    "<p><b>Significance</b> is &minus;log<sub>10</sub> of the chance that white noise gives as "
    "much "
    "power in one trial. The <b>false alarm</b> for all trials is the chance that it does so "
    "anywhere in this search; below 1% a row is called significant, and below 10% marginal. If you "
    "searched many beams or dispersion measures, multiply by their number. Interference is "
    "significant too, and one time series cannot rule it out: check that the signal peaks at a "
    "dispersion measure above zero.</p>\n"
    "<p><b>Refining adds trials.</b> Frequency and orbit were fitted to the data that the plots "
    "show, so noise looks better after it, and can fold to an S/N near 10. Judge by the false "
    "alarm, "
    "which comes from the search before refining.</p>\n"
    "<p><b>The folds</b> are of the whitened, zapped series, and show two turns. A pulsar is a "
    "straight, upright line once its orbit is removed, and its power grows steadily. Without that, "
    "at the best constant frequency, a binary pulsar's line bends or smears out.</p>\n"
    "<p><b>The minimum companion mass</b> is for an orbit seen edge-on and a pulsar of 1.4 solar "
    "masses. Errors are one standard deviation, and allow for white noise alone.</p>\n</section>\n";

static void print_summary(FILE *page, const oc_study *study) {
    const oc_candidates *candidates = &study->result.candidates;
    uint32_t significant = 0;
    for (uint32_t row = 0; row < candidates->count; row++)
        significant += oc_is_significant(study, &candidates->rows[row]);
    if (candidates->count == 0)
        fputs("<p><b>The search found no candidates</b> above its threshold.", page);
    else if (significant == 0)
        fprintf(page, "<p><b>No row is significant</b> of %u, after allowing for all trials.",
                candidates->count);
    else
        fprintf(page, "<p><b>%u of %u rows %s significant</b> after allowing for all trials.",
                significant, candidates->count, significant == 1 ? "is" : "are");
    fprintf(page, " The frame of times and frequencies is %s.</p>\n",
            oc_frame_name(&study->series));
    for (uint32_t place = 0; place < study->cautions.count; place++) {
        fputs("<p class=\"caution\">", page);
        oc_html_text(page, study->cautions.texts[place]);
        fputs("</p>\n", page);
    }
}

static void print_table(FILE *page, const oc_study *study, bool only_refined) {
    fputs("<div class=\"scroll\"><table>\n<tr><th>Row<th>Frequency (Hz)<th>Verdict"
          "<th>False alarm, all trials<th>Significance of one trial<th>Power<th>Harmonics"
          "<th>Template period (s)<th>Template radius (lt-s)\n",
          page);
    const oc_refined *next = study->refined, *end = next + study->refined_count;
    for (uint32_t number = 1; number <= study->result.candidates.count; number++) {
        const oc_candidate *row = &study->result.candidates.rows[number - 1];
        if (next < end && next->row_number == number) {
            fprintf(page, "<tr><td><a href=\"#row%u\">%u</a>", number, number);
            next++;
        } else if (only_refined) {
            continue;
        } else {
            fprintf(page, "<tr><td>%u", number);
        }
        fprintf(page, "<td>%.4f<td>%s<td>%s<td>%.1f<td>%.1f<td>%u", row->frequency_hz,
                oc_verdict_markup(study, row).text, oc_false_alarm_markup(study, row).text,
                row->significance, row->power, row->harmonics);
        if (row->orbit.radius_lt_s == 0)
            fputs("<td>none<td>0\n", page);
        else
            fprintf(page, "<td>%.1f<td>%.4g\n", row->orbit.period_s, row->orbit.radius_lt_s);
    }
    fputs("</table></div>\n", page);
}

static void print_overview(FILE *page, const report *content) {
    const oc_study *study = content->study;
    fputs("<div class=\"plots two\">\n", page);
    oc_html_figure(page, content->overview.significance, "Candidates");
    oc_html_figure(page, content->overview.spectrum, "Spectrum before whitening");
    fputs("</div>\n", page);
    if (study->refined_count > 0)
        print_table(page, study, true);
    if (study->refined_count < study->result.candidates.count) {
        fprintf(page, "<details><summary>All %u rows</summary>\n", study->result.candidates.count);
        print_table(page, study, false);
        fputs("</details>\n", page);
    }
}

static void print_observation(FILE *page, const oc_observation *series) {
    if (*series->telescope)
        oc_html_text_fact(page, "Telescope", series->telescope);
    if (oc_has_position(series))
        oc_html_fact(page, "Position (J2000)", "%s %s",
                     oc_sexagesimal_of(series->right_ascension_hhmmss).text,
                     oc_sexagesimal_of(series->declination_ddmmss).text);
    oc_html_fact(page, "Start (MJD)", "%.6f", series->start_mjd_day + series->start_day_fraction);
    oc_html_fact(page, "Length, less final padding", "%.6g s", oc_span_s(series));
    oc_html_fact(page, "Samples", "%u of %.6g &micro;s", series->sample_count, series->sample_us);
    if (!isnan(series->dm_pc_per_cm3))
        oc_html_fact(page, "Dispersion measure", "%g pc/cm&sup3;", series->dm_pc_per_cm3);
    if (series->centre_mhz > 0)
        oc_html_fact(page, "Radio frequency", "%g MHz", series->centre_mhz);
}

static void print_search(FILE *page, const oc_study *study) {
    const oc_sizes *sizes = &study->job.members->sizes;
    const oc_origin *origin = study->origin;
    fputs("<section>\n<h2>Observation and search</h2>\n<dl>\n", page);
    print_observation(page, &study->series);
    oc_html_fact(page, "Searched", "%.3g to %.5g Hz",
                 oc_bin_frequency_hz(sizes, sizes->band.first_bin),
                 oc_bin_frequency_hz(sizes, sizes->band.fundamental_end));
    oc_html_fact(page, "Templates", "%u", study->template_count);
    oc_html_fact(
        page, "Independent trials", "%s",
        oc_html_power_of_ten(log10(oc_independent_trials(&study->trials, oc_noise_ceiling(study))))
            .text);
    oc_html_fact(page, "Zapped bands", "%u", study->job.zaplist.count);
    fputs("</dl>\n<dl class=\"names\">\n", page);
    const char *const texts[][2] = {
        {"Result", study->result.path},
        {"Input", origin->request.inputs.items[0]},
        {"Bank", origin->request.bank_path},
        {"Zap list", origin->request.zaplist_path},
        {"Options of the search", origin->header.options},
    };
    for (size_t place = 0; place < OC_COUNT_OF(texts); place++)
        if (texts[place][1] && *texts[place][1])
            oc_html_text_fact(page, texts[place][0], texts[place][1]);
    fputs("</dl>\n</section>\n", page);
}

static void print_page(FILE *page, const void *context) {
    const report *content = context;
    const oc_study *study = content->study;
    const char *name = *study->series.source ? study->series.source : study->result.path;
    oc_html_begin(page, name);
    fputs("<h1>Pulsar search of ", page);
    oc_html_text(page, name);
    fputs("</h1>\n", page);
    print_summary(page, study);
    print_overview(page, content);
    for (uint32_t place = 0; place < study->refined_count; place++)
        oc_print_candidate(page, study, &study->refined[place], &content->candidates[place]);
    print_search(page, study);
    fputs(guide, page);
    oc_html_end(page);
}

oc_status oc_page_write(const char *path, const oc_study *study) {
    report content = {study};
    oc_status status = oc_plot_overview(study, &content.overview);
    for (uint32_t place = 0; place < study->refined_count && status == OC_OK; place++)
        status = oc_plot_candidate(study, &study->refined[place], &content.candidates[place]);
    if (status == OC_OK)
        status = oc_replace_file_printing(path, print_page, &content);
    free(content.overview.significance.data);
    free(content.overview.spectrum.data);
    for (uint32_t place = 0; place < study->refined_count; place++) {
        free(content.candidates[place].profile.data);
        free(content.candidates[place].with_orbit.data);
        free(content.candidates[place].without_orbit.data);
        free(content.candidates[place].growth.data);
    }
    return status;
}
