/* Computes the promising sums of a screened batch in single precision. Each of their templates
 * takes the first pass again, but keeps only the rows that hold their harmonics, and only those
 * rows take the second. These are the kernels that would have run without the screen, so the sums
 * have the same bits.
 *
 * The slots serve as one pool of rows, in which a row's number is its *place*. The device gets one
 * list of what is wanted, in the buffer that otherwise holds the peaks:
 *
 * - where the power of each harmonic will lie, which the device replaces by that power;
 * - for each template, the places of its rows, as row_places.h lays them out;
 * - for each place, the row that lies there. */
#include "kernels/device/row_places.h"
#include "kernels/gpu/engine.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

/* The templates that share the tables of chunks and the pool at one time. */
typedef struct {
    oc_launch_offsets offsets;
    uint32_t template_count, first_power, power_count;
} confirmation_round;

typedef struct {
    oc_gpu_passes passes;
    oc_template *templates;
    confirmation_round *rounds;
    uint32_t template_count, round_count, power_count, word_count;
} confirmation;

static bool starts_template(const oc_gpu_screen *screen, uint32_t number) {
    return number == 0 || screen->sums[number].index != screen->sums[number - 1].index;
}

static uint32_t power_count_from(const oc_gpu_screen *screen, uint32_t first, uint32_t end) {
    uint32_t count = 0;
    for (uint32_t number = first; number < end; number++)
        count += 1U << screen->sums[number].level;
    return count;
}

/* `positions` gets the harmonics' rows and columns, as if all rows lay in the pool. */
static void want_harmonics(oc_two_pass_shape shape, oc_promising_estimate sum, uint32_t *positions,
                           uint32_t *places) {
    for (uint32_t harmonic = 1; harmonic <= 1U << sum.level; harmonic++) {
        const oc_bin_position at =
            oc_position_of_bin(shape, oc_bin_of_harmonic(sum.highest_bin, harmonic, sum.level));
        oc_want_row(places, at.row);
        *positions++ = at.row * OC_ROW_REALS + at.column;
    }
}

/* Adds the template of the sums from `first` up to `end`, to a new round if it might not fit. */
static void want_template(const oc_gpu_engine *self, uint32_t first, uint32_t end, uint32_t *wanted,
                          confirmation *plan) {
    const uint32_t row_count = oc_two_pass_row_count(self->sizes.shape);
    confirmation_round *round = &plan->rounds[plan->round_count - 1];
    const uint32_t most_rows = oc_min_u32(row_count, power_count_from(&self->screen, first, end));
    const uint32_t place_words = oc_place_words(self->sizes.shape);
    const uint32_t first_place = round->offsets.first_place + round->template_count * place_words;
    if (round->template_count == plan->passes.table_count ||
        round->offsets.place_count + most_rows > plan->passes.slot_count * row_count) {
        plan->rounds[plan->round_count++] = (confirmation_round){
            {round->offsets.first_template + round->template_count, 0, first_place,
             round->offsets.first_row + round->offsets.place_count},
            .first_power = round->first_power + round->power_count};
        round++;
    }
    round->template_count++;
    uint32_t *places = memset(wanted + first_place, 0, place_words * sizeof *wanted);
    uint32_t *positions = wanted + round->first_power, first_new = round->power_count;
    for (uint32_t number = first; number < end; number++) {
        const oc_promising_estimate sum = self->screen.sums[number];
        want_harmonics(self->sizes.shape, sum, positions + round->power_count, places);
        round->power_count += 1U << sum.level;
    }
    oc_place_rows(places, place_words, wanted + round->offsets.first_row,
                  &round->offsets.place_count);
    for (uint32_t power = first_new; power < round->power_count; power++)
        positions[power] = oc_place_of_row(places, positions[power] / OC_ROW_REALS) * OC_ROW_REALS +
                           positions[power] % OC_ROW_REALS;
    plan->word_count = round->offsets.first_row + round->offsets.place_count;
}

/* Returns false if the list would not fit. */
static bool make_plan(const oc_gpu_engine *self, const oc_batch *batch, uint32_t *wanted,
                      confirmation *plan) {
    const oc_gpu_screen *screen = &self->screen;
    for (uint32_t number = 0; number < screen->sum_count; number++)
        if (starts_template(screen, number))
            plan->templates[plan->template_count++] = batch->templates[screen->sums[number].index];
    plan->power_count = power_count_from(screen, 0, screen->sum_count);
    const oc_two_pass_shape shape = self->sizes.shape;
    const uint32_t first_row = plan->power_count + plan->template_count * oc_place_words(shape);
    const uint32_t all_rows = plan->template_count * oc_two_pass_row_count(shape);
    if (first_row + oc_min_u32(plan->power_count, all_rows) > OC_GPU_WANTED_CAPACITY)
        return false;
    plan->rounds[plan->round_count++] = (confirmation_round){{0, 0, plan->power_count, first_row}};
    for (uint32_t first = 0, end = 1; first < screen->sum_count; end++) {
        if (end == screen->sum_count || starts_template(screen, end)) {
            want_template(self, first, end, wanted, plan);
            first = end;
        }
    }
    return true;
}

static oc_status queue_round(oc_gpu_engine *self, const oc_gpu_passes *passes,
                             confirmation_round round) {
    const uint32_t last_place = round.offsets.place_count * OC_ROW_REALS - 1;
    OC_TRY(oc_gpu_queue_orbits(self, passes, round.offsets.first_template, round.template_count));
    OC_TRY(oc_gpu_queue_wanted_rows(self, passes, round.offsets, round.template_count));
    return OC_SIGNED_LAUNCH(self, OC_GATHER_POWERS, oc_groups_for(self, round.power_count), 1,
                            OC_VALUE(self->sizes), OC_VALUE(round.first_power),
                            OC_VALUE(round.power_count), OC_VALUE(last_place), OC_BUFFER(slots),
                            OC_BUFFER(peaks), OC_BUFFER(batch));
}

static oc_status queue_plan(oc_gpu_engine *self, const confirmation *plan,
                            oc_confirmation_size *size) {
    oc_mailbox *mailbox = &self->mailboxes[OC_SPARE_MAILBOX];
    mailbox->is_screened = false;
    OC_TRY(oc_gpu_queue_templates(self, mailbox, plan->templates, plan->template_count, 0));
    OC_TRY(self->platform.api->write(self->gpu, self->buffers.peaks.handle, 0, mailbox->wanted,
                                     plan->word_count * sizeof *mailbox->wanted));
    for (uint32_t round = 0; round < plan->round_count; round++) {
        OC_TRY(queue_round(self, &plan->passes, plan->rounds[round]));
        size->row_count += plan->rounds[round].offsets.place_count;
    }
    size->template_count = plan->template_count;
    return oc_gpu_queue_results(self, OC_SPARE_MAILBOX, 0,
                                plan->power_count * sizeof *mailbox->wanted);
}

static oc_status plan_and_queue(oc_gpu_engine *self, const oc_batch *batch, confirmation *plan,
                                oc_confirmation_size *size) {
    const uint32_t most_templates = oc_min_u32(batch->count, self->screen.sum_count);
    OC_NEW(plan->templates, most_templates);
    OC_NEW(plan->rounds, most_templates);
    /* A template seldom wants many rows, so the tables of chunks would run out before the pool of
     * rows. One slot of the pool therefore holds more tables. */
    plan->passes = oc_single_passes(self);
    oc_gpu_divide_slots(self, oc_max_u32(1, self->slot_count - 1), &plan->passes);
    return make_plan(self, batch, self->mailboxes[OC_SPARE_MAILBOX].wanted, plan)
               ? queue_plan(self, plan, size)
               : OC_OK;
}

oc_status oc_gpu_queue_confirmation(oc_gpu_engine *self, const oc_batch *batch,
                                    oc_confirmation_size *size) {
    OC_TRY(oc_gpu_lap(self, NULL));
    /* The benchmark counts all of this as one stage. */
    oc_stage_times *times = self->options.stage_times;
    self->options.stage_times = NULL;
    confirmation plan = {0};
    const oc_status status = plan_and_queue(self, batch, &plan, size);
    self->options.stage_times = times;
    free(plan.templates);
    free(plan.rounds);
    return status == OC_OK ? oc_gpu_lap(self, "confirm") : status;
}

oc_status oc_gpu_take_confirmed(oc_gpu_engine *self, const oc_batch *batch, oc_toplist *toplist) {
    const oc_mailbox *mailbox = &self->mailboxes[OC_SPARE_MAILBOX];
    OC_TRY(oc_gpu_check_proof(self, mailbox, 0));
    const float *power = mailbox->powers;
    for (uint32_t number = 0; number < self->screen.sum_count; number++) {
        const oc_promising_estimate promising = self->screen.sums[number];
        float sum = 0;
        for (uint32_t harmonic = 1; harmonic <= 1U << promising.level; harmonic++)
            sum += *power++;
        if (!oc_is_within_margin(promising.margin, promising.estimate, sum)) {
            self->refusal = OC_SCREEN_WAS_WRONG;
            return OC_FAIL(OC_ERROR_DEVICE_LIMIT,
                           "a sum in 16 bits was off by more than its margin");
        }
        if (sum > batch->thresholds.sum[promising.level])
            oc_toplist_add(toplist, promising.level,
                           oc_make_peak(sum, batch->first_template_id + promising.index,
                                        promising.level, promising.highest_bin));
    }
    return OC_OK;
}
