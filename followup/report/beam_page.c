#include "followup/report/beam_page.h"

#include "demod/candidates/significance.h"
#include "followup/report/beam_plots.h"
#include "followup/report/page_candidate.h"
#include "wrappers/log.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

enum { LISTED_ROWS = 100, LISTED_NOISE_ROWS = 10, LISTED_WARNINGS = 5 };

typedef struct {
    const oc_beam_followup *followup;
    oc_bytes overview, mask;
    oc_signal_plots *signal_plots;
} page_content;

static void print_verdict_badge(FILE *page, oc_beam_verdict verdict) {
    static const char *const classes[] = {" significant", " significant", " marginal", "", ""};
    fprintf(page, "<span class=\"verdict%s\">%s</span>", classes[verdict],
            oc_beam_verdict_name(verdict));
}

static void print_summary(FILE *page, const oc_beam_candidates *all) {
    uint32_t counts[OC_VERDICT_INTERFERENCE + 1] = {0};
    for (uint32_t index = 0; index < all->count; index++)
        counts[all->items[index].verdict]++;
    const uint32_t found = counts[OC_VERDICT_CANDIDATE], known = counts[OC_VERDICT_KNOWN];
    const uint32_t unclear = counts[OC_VERDICT_UNCLEAR_DM], lines = counts[OC_VERDICT_INTERFERENCE];
    fprintf(page,
            "<p><b>%u candidate%s</b> and %u known pulsar%s; %u signal%s of unclear DM, and %u of "
            "interference. Each has less than a 1%% chance of arising from noise anywhere in this "
            "search. The other %u row%s like noise.</p>\n",
            found, oc_plural(found), known, oc_plural(known), unclear, oc_plural(unclear), lines,
            counts[OC_VERDICT_NOISE], counts[OC_VERDICT_NOISE] == 1 ? " is" : "s are");
}

static void print_caution(void *page, const char *text) {
    fputs("<p class=\"caution\">", page);
    oc_html_text(page, text);
    fputs("</p>\n", page);
}

static void print_cautions(FILE *page, const oc_beam *beam) {
    if (beam->bad_file_count > 0)
        fprintf(page, "<p class=\"caution\">%u file%s could not be searched.</p>\n",
                beam->bad_file_count, oc_plural(beam->bad_file_count));
    for (uint32_t index = 0; index < beam->bad_file_count && index < OC_LISTED_BAD_FILES; index++)
        print_caution(page, beam->bad_file_messages[index]);
    oc_tell_trial_warnings(beam, LISTED_WARNINGS, print_caution, page);
}

static void print_mask_facts(FILE *page, const oc_beam *beam) {
    const oc_mask_summary mask = oc_summarise_mask(&beam->mask);
    oc_html_fact(page, "Masked", "%.1f%%, with %u of %u channels", 100 * mask.masked_share,
                 mask.masked_channel_count, beam->filterbank.channel_count);
    /* Only levelling finds the bursts, and a run that searched and folded nothing did none. */
    if (beam->stream.has_levelled_all)
        oc_html_fact(page, "Spectra clipped; blank", "%u; %u", mask.clipped_count,
                     mask.blank_count);
    else
        oc_html_fact(page, "Spectra clipped; blank", "not counted or plotted; %u",
                     mask.blank_count);
}

static void print_facts(FILE *page, const oc_beam_followup *followup) {
    const oc_beam *beam = followup->beam;
    const oc_observation *header = &beam->header;
    const oc_planned_series *first = beam->first_plan.members;
    fputs("<dl>\n", page);
    oc_print_pointing_facts(page, header);
    oc_html_fact(page, "Start (MJD)", "%.6f, %s",
                 header->start_mjd_day + header->start_day_fraction,
                 header->is_barycentred ? "barycentric" : "topocentric");
    oc_html_fact(page, "Length", "%.6g s in samples of %.6g &micro;s", beam->trials->span_s,
                 header->sample_us);
    if (header->bandwidth_mhz > 0)
        oc_html_fact(page, "Band (MHz)", "%.6g to %.6g",
                     header->centre_mhz - header->bandwidth_mhz / 2,
                     header->centre_mhz + header->bandwidth_mhz / 2);
    if (beam->has_filterbank)
        print_mask_facts(page, beam);
    oc_html_fact(page, "DM trials", "%u, from %.6g to %.6g", followup->candidates->searched_count,
                 beam->trials->dm.dm, beam->trials[beam->trial_count - 1].dm.dm);
    oc_html_fact(page, "Templates", "%u in the first trial", first->bank.count);
    oc_html_text_fact(page, "Options", oc_options_line_of(&beam->request, &first->settings).text);
    fputs("</dl>\n", page);
}

static bool is_folded(const oc_beam_followup *followup, const oc_beam_candidate *candidate) {
    for (uint32_t index = 0; index < followup->count; index++)
        if (followup->signals[index].candidate == candidate)
            return true;
    return false;
}

static void print_table_row(FILE *page, const oc_beam_followup *followup, uint32_t index) {
    const oc_beam_candidate *candidate = &followup->candidates->items[index];
    const oc_assessed_row *best = &candidate->best;
    if (is_folded(followup, candidate))
        fprintf(page, "<tr><td><a href=\"#row%u\">%u</a></td><td>", index + 1, index + 1);
    else
        fprintf(page, "<tr><td>%u</td><td>", index + 1);
    print_verdict_badge(page, candidate->verdict);
    fprintf(page,
            "</td><td>%.6f</td><td>%.5g</td><td>%.*f</td><td>%.1f</td><td>%.1f</td><td>%u</td>"
            "<td>%.3g</td><td>%u, %.4g to %.4g</td><td>",
            best->observed_hz, 1000 / best->observed_hz, followup->beam->dm_decimals,
            candidate->trial->dm.dm, oc_gaussian_sigma(best->significance_after_trials),
            oc_gaussian_sigma(best->row.significance), best->row.harmonics, best->acceleration_m_s2,
            candidate->signal.trial_count, candidate->signal.least_dm, candidate->signal.most_dm);
    oc_html_text(page, candidate->known.label);
    fputs("</td></tr>\n", page);
}

static void print_table(FILE *page, const oc_beam_followup *followup) {
    const oc_beam_candidates *all = followup->candidates;
    fputs("<div class=\"scroll\"><table>\n<tr><th>Row</th><th>Verdict</th><th>Observed frequency "
          "(Hz)</th>"
          "<th>Period (ms)</th><th>DM</th><th>Sigma, all trials</th><th>Sigma, one trial</th>"
          "<th>Harmonics</th><th>Acceleration (m/s&sup2;)</th><th>Seen in DM trials</th>"
          "<th>Known pulsar</th></tr>\n",
          page);
    uint32_t counts[OC_VERDICT_INTERFERENCE + 1] = {0};
    for (uint32_t index = 0; index < all->count; index++) {
        const oc_beam_verdict verdict = all->items[index].verdict;
        if (counts[verdict]++ < (verdict == OC_VERDICT_NOISE ? LISTED_NOISE_ROWS : LISTED_ROWS) ||
            index < followup->count)
            print_table_row(page, followup, index);
    }
    fprintf(page,
            "</table></div>\n<p>All %u rows are in <a href=\"" OC_BEAM_TABLE_NAME
            "\">" OC_BEAM_TABLE_NAME
            "</a>. The folded ones are also there <a href=\"" OC_FOLDED_TABLE_NAME
            "\">with their refined values</a>, and <a href=\"" OC_PULSARX_LIST_NAME
            "\">for PulsarX</a>.</p>\n",
            all->count);
}

static void print_judgement(FILE *page, const oc_folded_signal *signal) {
    const oc_beam_candidate *candidate = signal->candidate;
    fputs("<p>", page);
    if (candidate->known.pulsar) {
        fputs("Its frequency and DM fit <b>", page);
        oc_html_text(page, candidate->known.label);
        fputs("</b>. ", page);
    }
    if (candidate->verdict == OC_VERDICT_NOISE)
        fprintf(page,
                "Noise alone gives a row this strong in %.0f%% of such searches, and refining then "
                "makes it look like a pulsar. Only another observation can confirm this one.",
                100 * pow(10, -candidate->best.significance_after_trials));
    else if (candidate->verdict == OC_VERDICT_INTERFERENCE)
        fputs("<b>It is strongest near DM 0</b>, so it comes from the Earth.", page);
    else if (candidate->verdict == OC_VERDICT_UNCLEAR_DM)
        fputs(
            "<b>It is about as strong at DM 0.</b> It is interference, or a pulsar whose pulse is "
            "too broad for its DM to show. A pulsar fills the band, and most interference does "
            "not.",
            page);
    else
        oc_print_orbit_verdict(page, &signal->refined, oc_span_s(&signal->header));
    oc_print_mains_warning(page, &signal->refined);
    fputs("</p>\n", page);
}

static void print_signal(FILE *page, const oc_beam *beam, const oc_folded_signal *signal,
                         const oc_signal_plots *plots) {
    const oc_refined *refined = &signal->refined;
    const double frequency_hz = oc_adopted(refined)->spin.frequency_hz,
                 dm = signal->header.dm_pc_per_cm3;
    const uint32_t number = refined->row_number;
    fprintf(page, "<section id=\"row%u\">\n<h2>Row %u: %.6g&nbsp;Hz, %.5g&nbsp;ms, DM&nbsp;%.4g ",
            number, number, frequency_hz, 1000 / frequency_hz, dm);
    print_verdict_badge(page, signal->candidate->verdict);
    fputs("</h2>\n", page);
    print_judgement(page, signal);
    fputs("<dl>\n", page);
    oc_html_fact(page, "False alarm, all trials", "%s",
                 oc_html_power_of_ten(-signal->candidate->best.significance_after_trials).text);
    if (beam->has_filterbank && signal->dm_curve.dm_error > 0)
        oc_html_fact(page, "DM (pc/cm&sup3;)", "%s",
                     oc_html_measurement(dm, signal->dm_curve.dm_error).text);
    else
        oc_html_fact(page, "DM (pc/cm&sup3;)", "%.6g", dm);
    oc_print_refined_facts(page, refined, oc_span_s(&signal->header));
    oc_html_fact(page, "Files",
                 "<a href=\"" OC_FOLDED_ROW_FORMAT "\">PNG</a>, <a href=\"" OC_FOLDED_ROW_FORMAT
                 "\">.par</a>",
                 number, "png", number, "par");
    fprintf(page, "</dl>\n<div class=\"plots %s\">\n", plots->count == 4 ? "four" : "three");
    for (uint32_t index = 0; index < plots->count; index++)
        oc_html_figure(page, plots->svgs[index], plots->captions[index]);
    fputs("</div>\n</section>\n", page);
}

static void print_page(FILE *page, const void *content) {
    const page_content *all = content;
    const oc_beam_followup *followup = all->followup;
    const oc_beam *beam = followup->beam;
    const oc_path title = oc_path_of("%s%s%.200s", beam->header.source,
                                     *beam->header.source ? ": " : "", oc_base_name(beam->name));
    oc_html_begin(page, title.text);
    fputs("<h1>", page);
    oc_html_text(page, title.text);
    fputs("</h1>\n", page);
    print_summary(page, followup->candidates);
    print_cautions(page, beam);
    print_facts(page, followup);
    fputs("<div class=\"plots two\">\n", page);
    oc_html_figure(page, all->overview, "Signals by frequency and DM");
    if (beam->has_filterbank)
        oc_html_figure(page, all->mask, "Interference mask");
    fputs("</div>\n", page);
    print_table(page, followup);
    for (uint32_t index = 0; index < followup->count; index++)
        print_signal(page, beam, &followup->signals[index], &all->signal_plots[index]);
    oc_html_end(page);
}

static oc_status write_files(const char *folder, page_content *all) {
    const oc_beam_followup *followup = all->followup;
    OC_TRY(oc_plot_beam_overview(followup, &all->overview));
    if (followup->beam->has_filterbank)
        OC_TRY(oc_plot_mask(followup->beam, &all->mask));
    OC_TRY(oc_plot_signals(followup, all->signal_plots));
    for (uint32_t index = 0; index < followup->count; index++) {
        const oc_folded_signal *signal = &followup->signals[index];
        const oc_signal_plots *plots = &all->signal_plots[index];
        const oc_path path =
            oc_path_of("%s/" OC_FOLDED_ROW_FORMAT, folder, signal->refined.row_number, "png");
        OC_TRY(oc_replace_file(path.text, plots->png.data, plots->png.size));
    }
    return oc_replace_file_printing(oc_path_of("%s/" OC_BEAM_PAGE_NAME, folder).text, print_page,
                                    all);
}

oc_status oc_write_beam_page(const char *folder, const oc_beam_followup *followup) {
    page_content all = {followup};
    OC_NEW(all.signal_plots, followup->count);
    const oc_status status = write_files(folder, &all);
    for (uint32_t index = 0; index < followup->count; index++)
        oc_signal_plots_free(&all.signal_plots[index]);
    free(all.signal_plots);
    free(all.overview.data);
    free(all.mask.data);
    return status;
}
