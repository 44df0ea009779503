#include "validator/staged_rows.h"

#include "demod/candidates/observed_peaks.h"
#include "demod/integers.h"
#include "demod/method.h"
#include "validator/verdict.h"
#include "wrappers/os/memory.h"

enum { MOST_RATIO = 8 };

/* Two rows of one signal differ by at most so many cycles over the series, and by at most this
 * factor in significance. */
static const double most_gap_cycles = 3, most_significance_factor = 2;

static oc_status claim(const oc_audit_context *audited, const oc_template *motion,
                       oc_template *place) {
    const oc_sizes *sizes = &audited->limits.sizes;
    *place = *motion;
    if (sizes->method->adopt_template(sizes, place) != OC_OK)
        return OC_INVALID("%s: one of its orbits is impossible: %s", audited->result.path,
                          oc_error_message());
    return OC_OK;
}

/* A part numbers its templates itself. */
static oc_status take_from_peaks(oc_audit_context *audited, oc_template *own) {
    const oc_template_peaks *peaks = &audited->result.part.template_peaks;
    for (uint32_t index = 0; index < peaks->count + peaks->rival_count; index++) {
        const oc_template_peak *peak = &peaks->items[index];
        const uint32_t place = peak->peak.template_id - oc_audit_template_id(audited, 0);
        if (place > 0)
            OC_TRY(claim(audited, &peak->motion, &own[place]));
        audited->template_count = oc_max_u32(audited->template_count, place + 1);
    }
    return OC_OK;
}

static oc_status take_from_rows(oc_audit_context *audited, oc_template *own) {
    const oc_candidates *list = &audited->result.candidates;
    for (const oc_candidate *row = list->rows; row < list->rows + list->count; row++) {
        uint32_t index = 0;
        while (index < audited->template_count && !oc_same_template(&row->motion, &own[index]))
            index++;
        if (index == audited->template_count)
            OC_TRY(claim(audited, &row->motion, &own[audited->template_count++]));
    }
    return OC_OK;
}

oc_status oc_take_claimed_templates(oc_audit_context *audited, const oc_template *at_rest,
                                    oc_template **room) {
    const bool is_part = oc_job_is_part(audited->job);
    const uint32_t first_id = oc_audit_template_id(audited, 0),
                   most = is_part ? audited->result.part.template_count : OC_MAX_CANDIDATES + 1;
    OC_NEW(*room, (size_t)first_id + most);
    for (uint32_t index = 0; index < most; index++)
        (*room)[first_id + index] = *at_rest;
    audited->templates = *room;
    audited->template_count = 1;
    return (is_part ? take_from_peaks : take_from_rows)(audited, *room + first_id);
}

static double observed_cycles(const oc_staging *staging, const oc_candidate *row) {
    const double span_s = staging->segment_count * oc_segment_s(staging);
    return row->frequency_hz * span_s / (1 + oc_measure_doppler(&row->motion, span_s).mean);
}

/* Another template can make sifting settle on a multiple or a fraction of the spin. */
static bool are_related(double first_cycles, double second_cycles) {
    const double slow = fmin(first_cycles, second_cycles), fast = fmax(first_cycles, second_cycles);
    const double ratio = round(fast / slow);
    return ratio <= MOST_RATIO && fabs(fast - ratio * slow) < ratio * most_gap_cycles;
}

/* What sifting leaves of a far brighter signal depends on the templates too. */
static bool shows(const oc_staging *staging, const oc_candidates *list, const oc_candidate *row) {
    const double factor = most_significance_factor;
    if (list->count == OC_MAX_CANDIDATES &&
        factor * list->rows[list->count - 1].significance > row->significance)
        return true;
    const double cycles = observed_cycles(staging, row);
    for (const oc_candidate *other = list->rows; other < list->rows + list->count; other++)
        if (other->significance > factor * factor * row->significance ||
            (factor * other->significance > row->significance &&
             are_related(cycles, observed_cycles(staging, other))))
            return true;
    return false;
}

static oc_status find_signals(const oc_staging *staging, const oc_result_file *file,
                              const oc_result_file *other) {
    for (uint32_t index = 0; index < file->candidates.count; index++) {
        const oc_candidate *row = &file->candidates.rows[index];
        if (row->significance > staging->goal_significance &&
            !shows(staging, &other->candidates, row))
            return OC_INVALID("%s: row %u (%.6f Hz): its signal is missing from %s", file->path,
                              index + 1, row->frequency_hz, other->path);
    }
    return OC_OK;
}

oc_status oc_compare_signals(const oc_staging *staging, const oc_result_file *a,
                             const oc_result_file *b) {
    OC_TRY(find_signals(staging, a, b));
    return find_signals(staging, b, a);
}
