/* Prints measurements, as a table or as JSON. */
#ifndef OC_REPORT_H
#define OC_REPORT_H

#include "app/bench/measure.h"

void oc_print_table(const oc_workload *workload, const oc_measurement *measurements,
                    unsigned count);
oc_status oc_print_json(const oc_workload *workload, const oc_measurement *measurements,
                        unsigned count);

#endif
