/* Takes many templates through all four stages in one launch. On a fast card, a launch for each
 * stage would cost the host nearly a tenth of a core.
 *
 * Groups wait for each other here, which OpenCL does not provide for. No order of starting is
 * promised, so a group takes each piece of work by a ticket, and waits only for lower tickets.
 * Those belong to groups that are already running, and so every wait ends. A ticket stands for one
 * group of a separate launch. They come in an order that seldom makes a group wait at all.
 *
 * Taking a ticket, looking whether its work can start, and reporting that it is done are three
 * trips to memory. One thread of the group, its *dispatcher*, makes them. In half precision that
 * thread has a warp of its own, so that the trips overlap the group's work. */
#define OC_DISPATCHER (OC_COMPUTES_IN_HALF ? OC_FFT_THREADS : 0)

/* A wait takes microseconds, and this many polls take about half a second. They are counted, and
 * not timed, since a clock would also run while the display or another program has the card. */
#define OC_MOST_POLLS (1U << 20)

/* What a group does, if it is not one of the stages. */
#define OC_NO_WORK OC_CHAIN_STAGES
#define OC_FINISHED (OC_CHAIN_STAGES + 1)

typedef struct {
    oc_work work;
    uint32_t stage;
} oc_ticket;

OC_INLINE uint32_t oc_acquire(OC_GLOBAL const uint32_t *counter) {
    uint32_t value;
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(counter) : "memory");
    return value;
}

OC_INLINE void oc_release(OC_GLOBAL uint32_t *counter) {
    asm volatile("red.release.gpu.global.add.u32 [%0], 1;" : : "l"(counter) : "memory");
}

/* Indexing an argument at run time would copy it to slow memory. */
#define OC_OF_STAGE(field, stage)                                                                  \
    ((stage) < 2    ? (stage) ? chain.field[1] : chain.field[0]                                    \
        : (stage) == 2 ? chain.field[2]                                                            \
                    : chain.field[3])

/* The tickets come in periods, each of which has some of every stage. */
OC_INLINE oc_ticket oc_take_ticket(oc_gpu_chain chain, OC_GLOBAL oc_gpu_batch *batch) {
    for (;;) {
        const uint32_t drawn = oc_atomic_increment(&batch->ticket_count) - chain.first_ticket;
        const uint32_t period = drawn / chain.period_length;
        uint32_t stage = 0, within = drawn - period * chain.period_length;
        for (; within >= OC_OF_STAGE(period_tickets, stage); stage++)
            within -= OC_OF_STAGE(period_tickets, stage);
        const uint32_t progress =
            (period - stage * chain.lag_periods) * OC_OF_STAGE(period_tickets, stage) + within;
        const uint32_t number = progress / OC_OF_STAGE(template_tickets, stage);
        const oc_ticket ticket = {{progress - number * OC_OF_STAGE(template_tickets, stage),
                                   chain.first_template + number, number,
                                   number % chain.slot_count},
                                  period < chain.period_count ? stage : OC_FINISHED};
        if (ticket.stage == OC_FINISHED ||
            (number < chain.template_count &&
             ticket.work.group < OC_OF_STAGE(template_groups, stage)))
            return ticket;
    }
}

/* The first stage waits for its slot, and the others for the stage before. */
OC_INLINE bool oc_can_start(oc_gpu_chain chain, oc_ticket ticket, OC_GLOBAL oc_gpu_batch *batch) {
    if (ticket.stage == OC_FINISHED || (ticket.stage == 0 && ticket.work.table < chain.slot_count))
        return true;
    const uint32_t awaited = (ticket.stage + OC_CHAIN_STAGES - 1) % OC_CHAIN_STAGES;
    const uint32_t index = ticket.work.index - (ticket.stage == 0 ? chain.slot_count : 0);
    return oc_acquire(&batch->templates[index].groups_done[awaited]) >=
           OC_OF_STAGE(template_groups, awaited);
}

/* Returns what the group does next. `held` keeps a ticket whose work cannot start yet. A busy group
 * must not wait, since it could be waiting for its own work. After a stall all groups finish, and
 * the host launches each stage by itself. */
OC_INLINE oc_ticket oc_dispatch(oc_gpu_chain chain, OC_GLOBAL oc_gpu_batch *batch, bool is_busy,
                                OC_LOCAL oc_ticket *held) {
    oc_ticket next = held->stage == OC_NO_WORK ? oc_take_ticket(chain, batch) : *held;
    held->stage = OC_NO_WORK;
    for (uint32_t polls = 1; !oc_can_start(chain, next, batch); polls++) {
        if (is_busy) {
            *held = next;
            next.stage = OC_NO_WORK;
            break;
        }
        if (polls == OC_MOST_POLLS)
            oc_atomic_or(&batch->has_stalled, 1U);
        if (polls % 64 == 0 && oc_acquire(&batch->has_stalled))
            next.stage = OC_FINISHED;
    }
    return next;
}

OC_KERNEL(OC_CHAIN_THREADS(OC_COMPUTES_IN_HALF), OC_FFT_GROUPS_PER_UNIT)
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
    OC_SHARED oc_ticket tickets[2], held; /* the group's work, and the next */
    if (oc_thread() == OC_DISPATCHER)
        tickets[1].stage = held.stage = OC_NO_WORK;
    for (uint32_t turn = 0;; turn ^= 1) {
        const bool dispatches = oc_thread() == OC_DISPATCHER;
        OC_LOCAL const oc_ticket *last = &tickets[turn ^ 1];
        if (dispatches)
            tickets[turn] = oc_dispatch(chain, batch, last->stage != OC_NO_WORK, &held);
        asm volatile("barrier.sync 1;" : : : "memory");
        if (dispatches && last->stage != OC_NO_WORK)
            oc_release(&batch->templates[last->work.index].groups_done[last->stage]);
        const uint32_t stage = tickets[turn].stage;
        if (stage == OC_FINISHED)
            return;
        if (stage == OC_NO_WORK || oc_thread() >= OC_FFT_THREADS)
            continue;
        OC_LOCAL const oc_work *work = &tickets[turn].work;
        if (stage < 2) {
            /* One copy of the common steps keeps the kernel within the instruction cache. */
            oc_value points[OC_THREAD_POINTS];
            oc_group_line line = {roots, oc_twists_of_row(sizes, work->group, row_twists),
                                  (OC_LOCAL float *)shared};
            if (stage == 0)
                line.twists = oc_start_columns(sizes, *work, sines, coset_tables, batch, tables,
                                               series, line.exchange, points);
            else
                oc_load_row(sizes, *work, slots, points);
            oc_fft_two_steps(points,
                             stage == 0 ? sizes.shape.column_log - OC_THREAD_LOG : OC_ROW_RADIX_LOG,
                             line);
            if (stage == 0)
                oc_finish_columns(sizes, *work, points, (OC_LOCAL oc_stored_point *)shared,
                                  oc_whole_slot(sizes, *work, slots));
            else
                oc_finish_row(sizes, *work, points, line, slots, energies, 0);
        } else if (stage == 2) {
            oc_do_order(sizes, *work, search, slots, energies, bytes, batch,
                        (OC_LOCAL float *)shared);
        } else {
            oc_do_peaks(sizes, *work, OC_FFT_THREADS, search, bytes, slots, batch, peaks, records,
                        shared, &bounds);
        }
    }
}
