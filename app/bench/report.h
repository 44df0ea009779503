/* Prints measurements, as a table or as JSON. */
#ifndef OC_REPORT_H
#define OC_REPORT_H

#include "app/bench/measure.h"
#include "library/beam/beam.h"

void oc_print_table(const oc_workload *workload, const oc_measurement *measurements,
                    unsigned count);
oc_status oc_print_json(const oc_workload *workload, const oc_measurement *measurements,
                        unsigned count);

typedef struct {
    const oc_beam *beam; /* which has the times of the stages */
    double seconds, cpu_seconds, host_memory_bytes;
    double pulsar_hz, pulsar_dm; /* that was put in */
    double best_hz, best_dm;     /* of the first row; zeros if there is none */
} oc_beam_measurement;

void oc_print_beam_table(const oc_beam_measurement *measurement);
oc_status oc_print_beam_json(const oc_beam_measurement *measurement);

#endif
