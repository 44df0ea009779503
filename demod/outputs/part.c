#include "demod/outputs/part.h"

#include "demod/inputs/bank.h"
#include "demod/inputs/observation.h"
#include "demod/outputs/finished_file.h"
#include "demod/precise/precise_orbit.h"
#include "wrappers/memory.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FORMAT_VERSION = 1, HASH_DIGITS = 16 };

bool oc_same_search(const oc_part *a, const oc_part *b) {
    return a->whole_hash == b->whole_hash && a->bank_count == b->bank_count &&
           a->settings.method == b->settings.method &&
           a->settings.max_frequency_hz == b->settings.max_frequency_hz &&
           a->settings.false_alarm == b->settings.false_alarm &&
           a->settings.padding == b->settings.padding &&
           a->settings.box_bins == b->settings.box_bins &&
           a->sizes.sample_count == b->sizes.sample_count &&
           a->sizes.sample_us == b->sizes.sample_us;
}

bool oc_same_stretch(const oc_part *a, const oc_part *b) {
    return oc_same_search(a, b) && a->first_template_id == b->first_template_id &&
           a->template_count == b->template_count;
}

static void print_finding(FILE *stream, const char *key, const oc_finding *finding) {
    const oc_orbit *orbit = &finding->orbit;
    fprintf(stream, "%% %s: %u %u %.9g %u %.17g %.17g %.17g %.17g %.17g\n", key,
            1U << finding->level, finding->peak.highest_bin, finding->peak.sum,
            finding->peak.template_id, orbit->period_s, orbit->radius_lt_s, orbit->phase_rad,
            orbit->eccentricity, orbit->periastron_rad);
}

void oc_part_print(FILE *stream, const oc_part *part) {
    const oc_settings *settings = &part->settings;
    fprintf(stream, "%% Part: %016" PRIx64 " %d %u %u %u %d %u %.17g %.9g %.9g %.9g %u\n",
            part->whole_hash, FORMAT_VERSION, part->first_template_id, part->template_count,
            part->bank_count, settings->method, part->sizes.sample_count, part->sizes.sample_us,
            settings->max_frequency_hz, settings->false_alarm, settings->padding,
            settings->box_bins);
    const oc_findings *findings = &part->findings;
    for (uint32_t place = 0; place < findings->count; place++)
        print_finding(stream, "Peak", &findings->items[place]);
    uint32_t rival_counts[OC_LEVELS] = {0};
    for (uint32_t place = 0; place < findings->rival_count; place++) {
        const oc_finding *rival = &findings->items[findings->count + place];
        if (rival_counts[rival->level]++ < OC_PART_RIVALS_PER_LEVEL)
            print_finding(stream, "Rival", rival);
    }
}

static oc_status take_identity(const char *text, oc_part *part) {
    enum {
        VERSION,
        FIRST,
        COUNT,
        BANK,
        METHOD,
        SAMPLES,
        SAMPLE_US,
        F0,
        ALARM,
        PADDING,
        BOX,
        FIELDS
    };
    double values[FIELDS];
    if (part->template_count > 0 || strspn(text, "0123456789abcdef") != HASH_DIGITS)
        return OC_FAIL(OC_ERROR_VALUE, "the Part line is repeated, or lacks its hash");
    if (strtod(text + HASH_DIGITS, NULL) != FORMAT_VERSION)
        return OC_FAIL(OC_ERROR_VALUE, "the part has format %g; this program reads %d",
                       strtod(text + HASH_DIGITS, NULL), FORMAT_VERSION);
    OC_TRY(oc_take_numbers(text + HASH_DIGITS, values, FIELDS));
    bool possible = values[COUNT] > 0 && values[FIRST] + values[COUNT] <= values[BANK] &&
                    oc_is_whole_below(values[METHOD], OC_METHOD_PRECISE + 1) &&
                    oc_is_whole_below(values[SAMPLES], OC_MAX_PRECISE_SAMPLES + 1) &&
                    oc_is_whole_below(values[BOX], INT32_MAX) && values[SAMPLE_US] > 1e-9 &&
                    values[SAMPLE_US] < 1e12 && values[F0] >= 0 && values[ALARM] >= 0 &&
                    values[ALARM] <= 1 && values[PADDING] >= 1 && values[PADDING] <= 10;
    for (unsigned field = FIRST; field <= BANK; field++)
        possible &= oc_is_whole_below(values[field], OC_MAX_TEMPLATES + 1);
    if (!possible)
        return OC_FAIL(OC_ERROR_VALUE, "the part's templates or options are impossible");
    *part = (oc_part){strtoull(text, NULL, 16),
                      (uint32_t)values[FIRST],
                      (uint32_t)values[COUNT],
                      (uint32_t)values[BANK],
                      {(float)values[F0], (float)values[ALARM], (float)values[PADDING],
                       (uint32_t)values[BOX], .method = (oc_method)values[METHOD]}};
    OC_NEW(part->findings.items, 1); /* a part may have no peaks, and NULL + 0 is undefined */
    return oc_compute_sizes(&part->settings, (uint32_t)values[SAMPLES], values[SAMPLE_US],
                            &part->sizes);
}

static bool precedes(oc_finding a, oc_finding b) {
    return a.level != b.level ? a.level < b.level : oc_peak_is_better(a.peak, b.peak);
}

static oc_status add_finding(oc_part *part, oc_finding finding, bool is_rival) {
    oc_findings *findings = &part->findings;
    const uint32_t total = findings->count + findings->rival_count;
    uint32_t *count = is_rival ? &findings->rival_count : &findings->count;
    const uint32_t most =
        is_rival ? OC_PART_RIVALS_PER_LEVEL : oc_toplist_length(part->settings.method);
    if (*count == OC_LEVELS * most || (!is_rival && findings->rival_count > 0) ||
        (*count > 0 && !precedes(findings->items[total - 1], finding)))
        return OC_FAIL(OC_ERROR_VALUE, "the peak is out of order, repeated, or one too many");
    if ((total & (total + 1)) == 0) {
        oc_finding *grown = realloc(findings->items, (2 * (size_t)total + 1) * sizeof finding);
        if (!grown)
            return OC_FAIL(OC_ERROR_MEMORY, "out of memory");
        findings->items = grown;
    }
    findings->items[total] = finding;
    ++*count;
    return OC_OK;
}

static oc_status take_peak(const char *text, oc_part *part, bool is_rival) {
    enum {
        HARMONICS,
        HIGHEST,
        SUM,
        TEMPLATE,
        PERIOD,
        RADIUS,
        PHASE,
        ECCENTRICITY,
        PERIASTRON,
        FIELDS
    };
    double values[FIELDS];
    OC_TRY(oc_take_numbers(text, values, FIELDS));
    const uint32_t level = oc_level_of(values[HARMONICS]);
    const oc_orbit orbit = {values[PERIOD], values[RADIUS], values[PHASE], values[ECCENTRICITY],
                            values[PERIASTRON]};
    if (level == OC_LEVELS || !oc_is_whole_below(values[HIGHEST], part->sizes.band.harmonic_end) ||
        !oc_sum_counts(part->sizes.band, (uint32_t)values[HIGHEST], level) ||
        (float)values[SUM] <= 0 || !oc_is_whole_below(values[TEMPLATE], OC_MAX_TEMPLATES) ||
        (uint32_t)values[TEMPLATE] - part->first_template_id >= part->template_count)
        return OC_FAIL(OC_ERROR_VALUE, "the peak is impossible in this part");
    if (part->settings.method == OC_METHOD_PRECISE)
        OC_TRY(oc_check_precise_orbit(&part->sizes, orbit));
    return add_finding(part,
                       (oc_finding){level,
                                    oc_make_peak((float)values[SUM], (uint32_t)values[TEMPLATE],
                                                 level, (uint32_t)values[HIGHEST]),
                                    orbit},
                       is_rival);
}

oc_status oc_part_take_line(const char *line, oc_part *part) {
    const char *identity = oc_header_value(line, "Part"), *peak = oc_header_value(line, "Peak");
    if (identity)
        return take_identity(identity, part);
    if (peak)
        return take_peak(peak, part, false);
    const char *rival = oc_header_value(line, "Rival");
    return rival ? take_peak(rival, part, true) : OC_OK;
}

oc_status oc_part_append(oc_part *part, const oc_part *next) {
    part->template_count += next->template_count;
    return oc_join_findings(&part->findings, next->findings,
                            oc_toplist_length(part->settings.method));
}
