#include "demod/precise/sightings.h"

#include "demod/kepler.h"
#include "wrappers/memory.h"

#include <stdlib.h>

/* The mean is the slope of the delay's best straight line, which is what a peak's place follows. */
static oc_doppler measure_doppler(const oc_orbit *orbit, double observation_s) {
    const double step_s = observation_s / OC_DOPPLER_STEPS;
    double speeds[OC_DOPPLER_STEPS], weights = 0, earlier_s = oc_roemer_delay_s(orbit, 0);
    oc_doppler found = {.is_sampled = orbit->period_s >= observation_s};
    for (int step = 0; step < OC_DOPPLER_STEPS; step++) {
        const double delay_s = oc_roemer_delay_s(orbit, (step + 1) * step_s);
        const double weight = (step + 0.5) * (OC_DOPPLER_STEPS - step - 0.5);
        speeds[step] = (delay_s - earlier_s) / step_s;
        found.mean += weight * speeds[step];
        weights += weight;
        earlier_s = delay_s;
    }
    found.mean /= weights;
    found.wander = found.is_sampled ? 0 : oc_top_speed_over_c(*orbit);
    for (int step = 0; step < OC_DOPPLER_STEPS; step++) {
        found.strays[step] = (float)(speeds[step] - found.mean);
        found.wander = fmax(found.wander, fabsf(found.strays[step]));
    }
    return found;
}

oc_smear oc_smear_between(const oc_sighting *a, const oc_sighting *b) {
    if (a->template_id == b->template_id)
        return (oc_smear){0, 0};
    if (!a->doppler.is_sampled || !b->doppler.is_sampled)
        return (oc_smear){a->doppler.wander + b->doppler.wander, 0};
    float least = 0, most = 0;
    for (int step = 0; step < OC_DOPPLER_STEPS; step++) {
        const float difference = a->doppler.strays[step] - b->doppler.strays[step];
        least = oc_lesser(least, difference);
        most = oc_greater(most, difference);
    }
    const double past_the_steps = 1.2; /* a step's slope is short of that at the very end */
    return (oc_smear){past_the_steps * oc_greater(most, -least), most - least};
}

static int by_template(const void *first, const void *second) {
    const oc_sighting *a = first, *b = second;
    return (a->template_id > b->template_id) - (a->template_id < b->template_id);
}

static int by_level_and_bin(const void *first, const void *second) {
    const oc_sighting *a = first, *b = second;
    if (a->level != b->level)
        return a->level < b->level ? -1 : 1;
    return a->bin != b->bin ? (a->bin < b->bin ? -1 : 1) : by_template(a, b);
}

oc_status oc_list_sightings(oc_findings findings, const oc_sizes *sizes, oc_sightings *sightings) {
    *sightings = (oc_sightings){0};
    OC_NEW(sightings->items, findings.count + 1);
    oc_sighting *items = sightings->items;
    for (uint32_t place = 0; place < findings.count; place++) {
        const oc_finding *finding = &findings.items[place];
        items[place] = (oc_sighting){oc_candidate_of(sizes, finding), finding->level,
                                     finding->peak.template_id, finding->peak.sum};
        for (uint32_t level = finding->level; level < OC_LEVELS; level++)
            sightings->level_starts[level + 1]++;
    }
    qsort(items, findings.count, sizeof *items, by_template);
    const double observation_s = sizes->sample_count * sizes->sample_us * 1e-6;
    for (oc_sighting *item = items; item < items + findings.count; item++) {
        const bool is_new = item == items || item[-1].template_id != item->template_id;
        item->doppler =
            is_new ? measure_doppler(&item->row.orbit, observation_s) : item[-1].doppler;
        item->bin = item->row.frequency_hz * sizes->padded_s / (1 + item->doppler.mean);
    }
    qsort(items, findings.count, sizeof *items, by_level_and_bin);
    return OC_OK;
}

const oc_sighting *oc_strongest_near(const oc_sightings *sightings, uint32_t level, double bin,
                                     double radius_bins) {
    const uint32_t end = sightings->level_starts[level + 1];
    uint32_t low = sightings->level_starts[level], high = end;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (sightings->items[middle].bin < bin - radius_bins)
            low = middle + 1;
        else
            high = middle;
    }
    const oc_sighting *strongest = NULL;
    for (; low < end && sightings->items[low].bin <= bin + radius_bins; low++)
        if (!strongest || sightings->items[low].sum > strongest->sum)
            strongest = &sightings->items[low];
    return strongest;
}
