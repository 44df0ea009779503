#include "demod/part.h"

#include "demod/bank.h"
#include "demod/finished_file.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FORMAT_VERSION = 1, HASH_DIGITS = 16 };

static uint32_t slot(uint32_t level, uint32_t place) {
    return level * OC_TOPLIST_LENGTH + place;
}

bool oc_same_stretch(const oc_part *a, const oc_part *b) {
    return a->whole_hash == b->whole_hash && a->first_template_id == b->first_template_id &&
           a->template_count == b->template_count && a->bank_count == b->bank_count &&
           a->padded_s == b->padded_s;
}

void oc_part_set_peaks(oc_part *part, const oc_toplist *list, const oc_orbit *bank_orbits) {
    part->toplist = *list;
    for (uint32_t level = 0; level < OC_LEVELS; level++)
        for (uint32_t place = 0; place < list->count[level]; place++)
            part->orbits[slot(level, place)] = bank_orbits[list->peaks[level][place].template_id];
}

void oc_part_print(FILE *stream, const oc_part *part) {
    fprintf(stream, "%% Part: %016" PRIx64 " %d %u %u %u %.17g\n", part->whole_hash, FORMAT_VERSION,
            part->first_template_id, part->template_count, part->bank_count, part->padded_s);
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        for (uint32_t place = 0; place < part->toplist.count[level]; place++) {
            const oc_peak peak = part->toplist.peaks[level][place];
            const oc_orbit orbit = part->orbits[slot(level, place)];
            fprintf(stream, "%% Peak: %u %u %.9g %u %.17g %.17g %.17g\n", 1U << level, peak.bin,
                    peak.sum, peak.template_id, orbit.period_s, orbit.radius_lt_s, orbit.phase_rad);
        }
    }
}

static oc_status take_identity(const char *text, oc_part *part) {
    enum { VERSION, FIRST, COUNT, BANK_COUNT, PADDED_S, FIELDS };
    double values[FIELDS];
    if (part->template_count > 0 || strspn(text, "0123456789abcdef") != HASH_DIGITS)
        return OC_FAIL(OC_ERROR_VALUE, "the Part line is repeated, or lacks its hash");
    OC_TRY(oc_take_numbers(text + HASH_DIGITS, values, FIELDS));
    if (values[VERSION] != FORMAT_VERSION)
        return OC_FAIL(OC_ERROR_VALUE, "the part has format %g; this program reads %d",
                       values[VERSION], FORMAT_VERSION);
    bool possible = values[COUNT] > 0 && values[FIRST] + values[COUNT] <= values[BANK_COUNT] &&
                    values[PADDED_S] > 0;
    for (unsigned field = FIRST; field <= BANK_COUNT; field++)
        possible &= oc_is_whole_below(values[field], OC_MAX_TEMPLATES + 1);
    if (!possible)
        return OC_FAIL(OC_ERROR_VALUE, "the part's templates or duration are impossible");
    *part = (oc_part){strtoull(text, NULL, 16), (uint32_t)values[FIRST], (uint32_t)values[COUNT],
                      (uint32_t)values[BANK_COUNT], values[PADDED_S]};
    return OC_OK;
}

static oc_status take_peak(const char *text, oc_part *part) {
    enum { HARMONICS, BIN, SUM, TEMPLATE, PERIOD, RADIUS, PHASE, FIELDS };
    double values[FIELDS];
    OC_TRY(oc_take_numbers(text, values, FIELDS));
    const uint32_t level = oc_level_of(values[HARMONICS]);
    if (level == OC_LEVELS || !oc_is_whole_below(values[BIN], UINT32_MAX) || values[SUM] <= 0 ||
        !oc_is_whole_below(values[TEMPLATE], OC_MAX_TEMPLATES) ||
        (uint32_t)values[TEMPLATE] - part->first_template_id >= part->template_count)
        return OC_FAIL(OC_ERROR_VALUE, "the peak is impossible in this part");
    const oc_peak peak = {(float)values[SUM], (uint32_t)values[TEMPLATE], (uint32_t)values[BIN]};
    const uint32_t place = part->toplist.count[level];
    oc_toplist_add(&part->toplist, level, peak);
    if (part->toplist.count[level] == place || part->toplist.peaks[level][place].bin != peak.bin)
        return OC_FAIL(OC_ERROR_VALUE, "the peak is out of order, repeated, or one too many");
    part->orbits[slot(level, place)] = (oc_orbit){values[PERIOD], values[RADIUS], values[PHASE]};
    return OC_OK;
}

oc_status oc_part_take_line(const char *line, oc_part *part) {
    const char *identity = oc_header_value(line, "Part"), *peak = oc_header_value(line, "Peak");
    if (identity)
        return take_identity(identity, part);
    return peak ? take_peak(peak, part) : OC_OK;
}

/* The part must have a peak at this level and bin. */
static oc_orbit orbit_at(const oc_part *part, uint32_t level, uint32_t bin) {
    uint32_t place = 0;
    while (part->toplist.peaks[level][place].bin != bin)
        place++;
    return part->orbits[slot(level, place)];
}

void oc_part_append(oc_part *part, const oc_part *next) {
    const oc_part earlier = *part;
    part->template_count += next->template_count;
    oc_toplist_merge(&part->toplist, &next->toplist);
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        for (uint32_t place = 0; place < part->toplist.count[level]; place++) {
            const oc_peak peak = part->toplist.peaks[level][place];
            const oc_part *source = peak.template_id < next->first_template_id ? &earlier : next;
            part->orbits[slot(level, place)] = orbit_at(source, level, peak.bin);
        }
    }
}

void oc_part_rank(const oc_part *part, oc_candidates *candidates) {
    oc_toplist by_slot = part->toplist;
    for (uint32_t level = 0; level < OC_LEVELS; level++)
        for (uint32_t place = 0; place < by_slot.count[level]; place++)
            by_slot.peaks[level][place].template_id = slot(level, place);
    oc_rank_candidates(&by_slot, &(oc_sizes){.padded_s = part->padded_s}, part->orbits, candidates);
}
