/* Takes many templates through all four stages in one launch. On a fast card, a launch for each
 * stage would cost the host nearly a tenth of a core.
 *
 * Groups wait for each other here, which OpenCL does not provide for. No order of starting is
 * promised, so each group takes its work by a ticket, and waits only for lower tickets. Their
 * groups are already running, and so every wait ends. The tickets come in periods that mix the
 * stages, and each stage runs more than a template behind the one before it, so a group seldom
 * waits at all.
 *
 * A ticket costs two trips to memory, during which its group idles. So it is good for the work of
 * several groups of a separate launch. */

/* A wait takes microseconds, and this many polls take about half a second. They are counted, and
 * not timed, since a clock would also run while the display or another program has the card. */
#define OC_MOST_POLLS (1U << 20)
#define OC_NO_STAGE OC_CHAIN_STAGES

OC_INLINE uint32_t oc_acquire(OC_GLOBAL const uint32_t *counter) {
    uint32_t value;
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(counter) : "memory");
    return value;
}

/* Returns false after a stall, this group's or another's. The host then launches each stage by
 * itself. */
OC_INLINE bool oc_wait_for_groups(OC_GLOBAL oc_gpu_batch *batch, OC_GLOBAL const uint32_t *counter,
                                  uint32_t count) {
    for (uint32_t polls = 1; oc_acquire(counter) < count; polls++) {
        if (polls == OC_MOST_POLLS)
            oc_atomic_or(&batch->has_stalled, 1U);
        if (polls % 64 == 0 && oc_acquire(&batch->has_stalled))
            return false;
    }
    return true;
}

OC_INLINE void oc_release(OC_GLOBAL uint32_t *counter, uint32_t added) {
    asm volatile("red.release.gpu.global.add.u32 [%0], %1;"
                 :
                 : "l"(counter), "r"(added)
                 : "memory");
}

/* Indexing an argument at run time would copy it to slow memory. */
#define OC_OF_STAGE(field, stage)                                                                  \
    ((stage) < 2    ? (stage) ? chain.field[1] : chain.field[0]                                    \
        : (stage) == 2 ? chain.field[2]                                                            \
                    : chain.field[3])

typedef struct {
    oc_work work;
    uint32_t stage, end_group;
} oc_chain_work;

/* One thread calls this. It returns once the work can start. */
OC_INLINE oc_chain_work oc_take_ticket(oc_gpu_chain chain, OC_GLOBAL oc_gpu_batch *batch) {
    const uint32_t ticket = oc_atomic_increment(&batch->ticket_count) - chain.first_ticket;
    const uint32_t period = ticket / oc_group_count();
    uint32_t sequence = chain.sequence, within = ticket - period * oc_group_count();
    while (within >= OC_OF_STAGE(period_tickets, sequence % 4))
        within -= OC_OF_STAGE(period_tickets, sequence % 4), sequence /= 4;
    const uint32_t stage = sequence % 4;
    const uint32_t progress =
        (period - OC_OF_STAGE(lag_periods, stage)) * OC_OF_STAGE(period_tickets, stage) + within;
    const uint32_t number = progress / OC_OF_STAGE(template_tickets, stage);
    oc_chain_work taken = {
        {(progress - number * OC_OF_STAGE(template_tickets, stage)) * chain.ticket_groups,
         chain.first_template + number, number, number % chain.slot_count},
        OC_NO_STAGE};
    if (number >= chain.template_count || taken.work.group >= OC_OF_STAGE(template_groups, stage))
        return taken;

    /* The first stage waits for its slot, and the others for the stage before. */
    const uint32_t awaited = (stage + OC_CHAIN_STAGES - 1) % OC_CHAIN_STAGES;
    if ((stage == 0 && number < chain.slot_count) ||
        oc_wait_for_groups(batch,
                           &batch->templates[taken.work.index - (stage ? 0 : chain.slot_count)]
                                .groups_done[awaited],
                           OC_OF_STAGE(template_groups, awaited)))
        taken.stage = stage;
    taken.end_group =
        min(taken.work.group + chain.ticket_groups, OC_OF_STAGE(template_groups, stage));
    return taken;
}

/* A row of the grid has as many groups as a period. */
OC_KERNEL(OC_FFT_THREADS, OC_FFT_GROUPS_PER_UNIT)
oc_run_chain(oc_gpu_sizes sizes, oc_gpu_chain chain, oc_gpu_peak_search search,
             OC_GLOBAL const oc_sine_table *OC_RESTRICT sines,
             OC_GLOBAL const float2 *OC_RESTRICT roots,
             OC_GLOBAL const float2 *OC_RESTRICT coset_tables,
             OC_GLOBAL const float2 *OC_RESTRICT row_twists,
             OC_GLOBAL const uint2 *OC_RESTRICT tables,
             OC_GLOBAL const oc_stored_real *OC_RESTRICT series, OC_GLOBAL oc_gpu_batch *batch,
             OC_GLOBAL oc_stored_real *slots, OC_GLOBAL uint4 *bytes, OC_GLOBAL float *energies,
             OC_GLOBAL oc_gpu_peak *peaks, OC_GLOBAL uint32_t *records) {
    OC_SHARED uint4 shared[OC_STAGED_VECTORS(OC_FFT_THREADS)];
    OC_SHARED oc_witness_bounds bounds;
    OC_SHARED oc_chain_work taken;
    if (oc_thread() == 0)
        taken = oc_take_ticket(chain, batch);
    oc_barrier();
    OC_NO_UNROLL
    while (taken.stage != OC_NO_STAGE) {
        const uint32_t stage = taken.stage;
        if (stage < 2) {
            /* One copy of the common steps keeps the kernel within the instruction cache. */
            oc_value points[OC_THREAD_POINTS];
            oc_group_line line = {roots, row_twists + taken.work.group * OC_TWIST_STRIDE,
                                  (OC_LOCAL float *)shared};
            if (stage == 0)
                line.twists = oc_start_columns(sizes, taken.work, sines, coset_tables, batch,
                                               tables, series, line.exchange, points);
            else
                oc_load_row(sizes, taken.work, slots, points);
            oc_fft_two_steps(points,
                             stage == 0 ? sizes.shape.column_log - OC_THREAD_LOG : OC_ROW_RADIX_LOG,
                             line);
            if (stage == 0)
                oc_finish_columns(sizes, taken.work, points, (OC_LOCAL oc_stored_point *)shared,
                                  oc_whole_slot(sizes, taken.work, slots));
            else
                oc_finish_row(sizes, taken.work, points, line, slots, energies, 0);
        } else if (stage == 2) {
            oc_do_order(sizes, taken.work, search, slots, energies, bytes, batch,
                        (OC_LOCAL float *)shared);
        } else {
            oc_do_peaks(sizes, taken.work, OC_FFT_THREADS, search, bytes, slots, batch, peaks,
                        records, shared, &bounds);
        }
        oc_barrier();
        if (oc_thread() == 0 && ++taken.work.group == taken.end_group) {
            oc_release(&batch->templates[taken.work.index].groups_done[taken.stage],
                       (taken.end_group - 1) % chain.ticket_groups + 1);
            taken.stage = OC_NO_STAGE;
        }
        oc_barrier();
    }
}
